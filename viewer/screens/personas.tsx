import { PATTERN_KINDS } from "../../src/core/kinds.js";
import { oneLine } from "../../src/core/text.js";
import type { MemorySummary } from "../../src/features/memory/present.js";
import { personaOf } from "../../src/features/personas/rules/patterns.js";
import { Button } from "../parts/controls.js";
import { Facts, Header, Section } from "../parts/labels.js";
import { Markdown } from "../parts/markdown.js";
import { Rows } from "../parts/rows.js";
import { Empty, PagedList, Shown, Warnings } from "../parts/states.js";
import { list } from "../record/details.js";
import { session, useScope } from "../state/api.js";
import { useCall, usePages, useWhole } from "../state/load.js";
import { hrefTo, useParams } from "../state/route.js";

const NEW =
  'rookery persona new "Data Steward" --description "Guards the schema" --triggers "schema,retention"';

export function Personas() {
  const { persona } = useParams();
  return (
    <div class="column">
      <Header title="Personas" about="Experts that any agent can become, with what they have learned.">
        {persona && <a href={hrefTo("personas")}>All personas</a>}
      </Header>
      {session().mode === "team" ? (
        <Empty
          title="Personas are files on your own machine"
          commands={["rookery ui", "rookery persona list"]}
        >
          The team's server keeps only what they learn. Search for the kinds pattern and anti-pattern to see
          that.
        </Empty>
      ) : persona ? (
        <Persona key={persona} name={persona} />
      ) : (
        <PersonaList />
      )}
    </div>
  );
}

function PersonaList() {
  const personas = useWhole("persona.list", {}, { refresh: "own" });
  return (
    <>
      <Warnings of={personas.first?.warnings} />
      <PagedList of={personas} empty={null}>
        {(items) => (
          <ul class="personas">
            {items.map(({ id, name, emoji, description, scope }) => (
              <li key={id} class="row card">
                <span class="emoji" aria-hidden="true">
                  {oneLine(emoji)}
                </span>
                <a class="row-link" href={hrefTo("personas", { persona: id })}>
                  {oneLine(name)}
                </a>
                <p class="note">
                  {oneLine(description)}
                  {scope === "project" && " (this project's)"}
                </p>
              </li>
            ))}
          </ul>
        )}
      </PagedList>
      <Empty title="Add one of your own" commands={[NEW]}>
        A persona is a Markdown file. In any harness, ask for the expert in your own words.
      </Empty>
    </>
  );
}

/** It is shown, not summoned: a summon would count as a use of its patterns. */
function Persona({ name }: { name: string }) {
  return (
    <Shown of={useCall("persona.show", { name }, { refresh: "own" })}>
      {({ id, emoji, description, triggers, file, resources, text, ...persona }) => (
        <>
          <h2 class="title">{oneLine(`${emoji} ${persona.name}`)}</h2>
          <Facts
            of={[
              ["Does", oneLine(description)],
              ["Called by", oneLine(triggers.join(", "))],
              ["Uses", list(resources.map((one) => `${one.name}${one.missing ? " (missing)" : ""}`))],
              ["File", <code key="file">{oneLine(file)}</code>],
            ]}
          />
          <Patterns persona={id} />
          <Section title="Instructions">
            <Markdown text={text} file />
          </Section>
        </>
      )}
    </Shown>
  );
}

function Patterns({ persona }: { persona: string }) {
  const { allProjects } = useScope();
  const patterns = usePages("list", { type: "memory", kind: PATTERN_KINDS, allProjects, limit: 50 });
  const isItsOwn = ({ persona: named, author }: MemorySummary): boolean =>
    personaOf({ content: { persona: named }, owner: author }, new Set([persona])) === persona;
  return (
    <Section title="What it has learned">
      <Shown of={patterns}>
        {(all) => {
          const own = (all as MemorySummary[]).filter(isItsOwn);
          return (
            <>
              <Rows of={own} />
              {patterns.more ? (
                <p class="more">
                  <Button onPress={patterns.more}>Look among older patterns</Button>
                </p>
              ) : (
                own.length === 0 && (
                  <p class="quiet-text">
                    Nothing yet. It learns with <code>rookery learn --persona {persona}</code>.
                  </p>
                )
              )}
            </>
          );
        }}
      </Shown>
    </Section>
  );
}
