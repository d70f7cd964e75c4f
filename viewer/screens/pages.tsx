import { oneLine } from "../../src/core/text.js";
import { mergeTexts } from "../../src/core/three-way.js";
import type { PageRecord } from "../../src/features/pages/operations.js";
import { ALWAYS_LOADED } from "../../src/features/pages/rules/page.js";
import { ask } from "../parts/ask.js";
import { Button } from "../parts/controls.js";
import { Difference } from "../parts/difference.js";
import { counted } from "../parts/format.js";
import { Header, Section, When, Who } from "../parts/labels.js";
import { Markdown } from "../parts/markdown.js";
import { Empty, PagedList, Shown, Warnings } from "../parts/states.js";
import { act, saying } from "../state/act.js";
import { call, useScope } from "../state/api.js";
import { useCall, usePages } from "../state/load.js";
import { hrefTo, hrefWith, useParams } from "../state/route.js";

export function Pages() {
  const { allProjects } = useScope();
  return (
    <div class="column wide">
      <Header
        title="Project pages"
        about="A project's state, next steps and rules, kept as Markdown files in its repository."
      />
      {allProjects ? (
        <Empty title="Choose a project" commands={["rookery project on"]}>
          Pages belong to one project. Choose it at the top of the menu, or give a repository its first pages.
        </Empty>
      ) : (
        <Book />
      )}
    </div>
  );
}

function Book() {
  const { page: wanted } = useParams();
  return (
    <Shown of={useCall("project.status", {})}>
      {({ logged, findings, on, ...status }) => {
        const pages = logged ?? status.pages;
        if (status.untrusted?.includes("pages"))
          return (
            <Empty title="This project's pages wait for your trust" commands={["rookery project trust"]}>
              They are not read, and reach no agent. Look through them, then run this in the project's folder.
            </Empty>
          );
        if (pages.length === 0)
          return (
            <Empty title="This project has no pages here" commands={["rookery project on"]}>
              Run this in its repository. The first pages are drawn from the README, the manifests and the
              commits.
            </Empty>
          );
        const names = pages.map((page) => page.name);
        const ordered = [...new Set([...ALWAYS_LOADED.filter((one) => names.includes(one)), ...names])];
        const name = wanted ?? ordered[0]!;
        const about = findings.filter(({ page }) => page === name || !names.includes(page));
        return (
          <div class="book">
            <nav aria-label="Pages">
              {ordered.map((page) => (
                <a key={page} class="row-link" href={hrefTo("pages", { page })} aria-current={page === name}>
                  {oneLine(page)}
                </a>
              ))}
            </nav>
            <div>
              {logged ? (
                <p class="callout">
                  Its files are not here, so this is the log's copy, which cannot be edited.
                </p>
              ) : (
                <Warnings
                  of={[
                    ...(on ? [] : ["Project memory is off, so no brief quotes these."]),
                    ...about.map(({ page, detail }) => `${page} ${detail}`),
                  ]}
                />
              )}
              <Page key={name} name={name} hasFile={!logged} />
            </div>
          </div>
        );
      }}
    </Shown>
  );
}

function edit(page: PageRecord): void {
  const { name } = page;
  let seen = page;
  ask({
    title: `Edit ${oneLine(name)}`,
    fields: [{ name: "text", value: page.text, lines: 18 }],
    verb: "Save",
    async run(_, { text }) {
      if (text === undefined) return { said: "Nothing was changed." };
      const merged = mergeTexts(page.text, text, seen.text, true).text;
      return saying("Saved.", call("page.write", { name, text: merged, expectVersion: seen.version }));
    },
    overwrites: "Saving again keeps the change below too, except in lines that you also changed.",
    async catchUp() {
      seen = await call("page.show", { name });
      return <Difference before={page.text} after={seen.text} file />;
    },
  });
}

function Page({ name, hasFile }: { name: string; hasFile: boolean }) {
  return (
    <Shown of={useCall("page.show", { name })}>
      {(page) => (
        <>
          <article class="sheet">
            <header>
              <p class="byline">
                <span class="kind">{oneLine(page.name)}</span>
                <When at={page.modifiedAt} />
                <span>{counted(page.bytes, "byte")}</span>
              </p>
              {hasFile && <Button onPress={() => edit(page)}>Edit</Button>}
            </header>
            <Markdown text={page.text} file />
          </article>
          <Versions page={page} hasFile={hasFile} />
        </>
      )}
    </Shown>
  );
}

function Versions({ page, hasFile }: { page: PageRecord; hasFile: boolean }) {
  const compared = Number(useParams().version);
  return (
    <Section title="History">
      <PagedList of={usePages("page.history", { name: page.name })} empty={null}>
        {(versions) => (
          <ol class="trail">
            {versions.map(({ version, author, modifiedAt, status }) => (
              <li key={version}>
                <p class="byline">
                  {author ? <Who actor={author} /> : <span class="who">edited as a file</span>}
                  <When at={modifiedAt} />
                  <span>v{version}</span>
                  {status !== "current" && <span>{status}</span>}
                  {status === "current" && version !== page.version && version !== compared && (
                    <a href={hrefWith({ page: page.name, version: String(version) })}>Compare with now</a>
                  )}
                </p>
                {version === compared && <Since page={page} version={version} hasFile={hasFile} />}
              </li>
            ))}
          </ol>
        )}
      </PagedList>
    </Section>
  );
}

function Since({
  page: { name, text },
  version,
  hasFile,
}: {
  page: PageRecord;
  version: number;
  hasFile: boolean;
}) {
  const restore = (): Promise<boolean> =>
    act(() => saying(`Version ${version} is restored.`, call("page.restore", { name, version })));
  return (
    <Shown of={useCall("page.show", { name, version }, { refresh: "never" })}>
      {(then) => (
        <>
          <p class="said">
            <Difference before={then.text} after={text} file />
          </p>
          {hasFile && <Button onPress={restore}>{`Restore v${version}`}</Button>}
        </>
      )}
    </Shown>
  );
}
