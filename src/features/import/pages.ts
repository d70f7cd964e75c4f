import { dirname, join } from "node:path";
import { RookeryError } from "../../core/errors.js";
import { describeBytes, LIMITS } from "../../core/limits.js";
import { type Context, requireHuman } from "../../engine/operation.js";
import { loggedAs, named, OWN_FOLDER, readPageName, refresh, sectionsOf, switchOn } from "../pages/index.js";
import { type PageFile, requireCheckout } from "../projects/index.js";
import type { Entry } from "./formats/entry.js";
import { digestOfFile, type Mark, markOf } from "./ledger.js";
import type { Prepared } from "./prepare.js";
import type { Run } from "./run.js";
import { PRESENT } from "./tally.js";

export type ImportedPage = Extract<Entry, { type: "page" }>;

/**
 * Copies pages into the project's own folder, and switches project memory on. A name that is taken goes
 * under the format's. A later run updates a copy that nobody has edited.
 */
export async function takePages(run: Run, context: Context, pages: readonly ImportedPage[]): Promise<void> {
  const { tally, importOptions } = run;
  const checkout = requireCheckout(context);
  if (checkout.pages().waits) requireHuman(context, "import pages into a checkout that is not trusted");
  const root = dirname(dirname(checkout.pages().path));
  const folder = await context.ports.files.folderAt(join(root, OWN_FOLDER), root);
  const read = (): PageFile[] =>
    checkout.pages().path === folder.path && checkout.pages().exists ? checkout.pages().read().files : [];
  const here = await refresh(context, checkout);
  const inPlace = here.on && here.folder.path !== folder.path;
  const before = read();
  const files: Pick<PageFile, "name" | "text">[] = [...(inPlace ? here.files : before)];
  const marks: [thing: unknown, mark: Omit<Mark, "import">][] = [];
  for (const { place, text, ...page } of pages) {
    await tally.attempt(place, async () => {
      const wanted = readPageName(page.name);
      const thing = ["page", run.format, root, wanted];
      const [mark, digest] = [await context.read((snapshot) => markOf(snapshot, thing)), digestOfFile(text)];
      const isCopy = (file: Pick<PageFile, "text"> | undefined, of = digest): boolean =>
        file !== undefined &&
        [file.text, file.text.replace(/^\ufeff|\r/g, "")].some((one) => digestOfFile(one) === of);
      const name = mark?.name ?? (named(files, wanted) ? readPageName(`${run.format}/${wanted}`) : wanted);
      const held = named(files, name);
      if (mark?.digest === digest || (mark && !held) || isCopy(named(files, wanted))) {
        tally.skip(place, PRESENT);
        return;
      }
      if (inPlace || (held && !isCopy(held, mark?.digest)))
        throw new RookeryError(
          "already_exists",
          `${inPlace ? `${here.folder.path} is in use as this project's memory, and` : `The page ${name} was edited here, so it`} is left as it is.`,
          "Copy in what you want of this page.",
        );
      requireRoom(
        files.filter((file) => file !== held),
        text,
      );
      if (!importOptions.dryRun) checkout.makeFolder?.(OWN_FOLDER, root);
      if (!importOptions.dryRun) await folder.write(held?.name ?? name, text);
      files.splice(held ? files.indexOf(held) : files.length, 1, { name, text });
      marks.push([thing, { digest, name, earlier: mark }]);
      tally.add("page");
    });
  }
  if (marks.length === 0 || importOptions.dryRun) return;

  await (here.on ? refresh(context, checkout) : switchOn(context, undefined));
  if (!here.on) run.entry.switchedOn.push(root);
  for (const { name, text } of read()) {
    if (named(before, name)?.text === text) continue;
    const version = named(before, name) && loggedAs(here, name)?.version;
    if (named(before, name) && version === undefined) continue;
    run.entry.files.push({ folder: folder.path, name, digest: digestOfFile(text), checkout: root, version });
  }
  await run.write(async (writer) => {
    for (const [thing, mark] of marks) await run.mark(writer, thing, mark);
  });
}

/** Outside a project there is no project memory, so each section becomes a memory. */
export function sectionsAsMemories({ place, name, text, at }: ImportedPage): Prepared["entry"][] {
  return sectionsOf(text).map((section) => ({
    type: "memory",
    place,
    key: ["section", name, section.title, section.text],
    at: section.day ?? at,
    fields: { text: section.text, kind: "note", title: [name, section.title].filter(Boolean).join(" › ") },
  }));
}

function requireRoom(others: readonly Pick<PageFile, "text">[], text: string): void {
  const { count, bytes, totalBytes } = LIMITS.pages;
  const total = [...others, { text }].reduce((sum, file) => sum + Buffer.byteLength(file.text), 0);
  if (others.length < count && Buffer.byteLength(text) <= bytes && total <= totalBytes) return;
  throw new RookeryError(
    "invalid_input",
    `Project memory holds ${count} pages of ${describeBytes(bytes)} each, and ${describeBytes(totalBytes)} in all.`,
    "Import this one as memories, with --from markdown.",
  );
}
