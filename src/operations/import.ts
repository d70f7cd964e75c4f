import { basename, dirname } from "node:path";
import { digest } from "../core/digest.js";
import { hasCode, invalidField, RookeryError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import type { Entry } from "../importers/entry.js";
import { learned } from "../importers/learned.js";
import { decideCreate } from "../memory/decide.js";
import { textDigestOf } from "../memory/scope.js";
import { memoryType } from "../memory/type.js";
import { readPersona } from "../personas/persona.js";
import { CONTENT_FIELDS, readContent } from "./content.js";
import { shelve } from "./experts/edit.js";
import { openShelf, wasRemoved } from "./experts/shelf.js";
import { choice, flag, nonBlankText, required } from "./fields.js";
import { parseInput } from "./input.js";
import { type Context, operation } from "./operation.js";

export interface Imported {
  readonly format: string;
  readonly imported: number;
  readonly skipped: number;
  /** Why the first few were skipped, other than for being here already. */
  readonly reasons: string[];
  readonly dryRun: boolean;
}

const IMPORTERS = [learned];
/** A file from elsewhere names no file of this machine, and does not get itself into every brief. */
const { files: _, pin: __, ...OPEN_FIELDS } = CONTENT_FIELDS;
const ENTRY_FIELDS = { ...OPEN_FIELDS, text: required(OPEN_FIELDS.text) };
const PLACEMENT = { visibility: "personal" } as const;
const MOST_REASONS = 20;

export const importFile = operation({
  summary: "Take in what a packed skill has learned. A second run adds nothing, and revives nothing",
  fields: {
    path: required(nonBlankText("The file", LIMITS.pathBytes)),
    from: choice(
      "Its format: told by its content unless given",
      IMPORTERS.map(({ name }) => name),
    ),
    dryRun: flag("Only count"),
  },
  readOnly: false,
  async run(context, { path, from, dryRun = false }): Promise<Imported> {
    const file = context.workplace.absolute(path);
    const text = (await context.workplace.folderAt(dirname(file), "/")).text(
      basename(file),
      LIMITS.pages.totalBytes,
    );
    for (const { name: format, read } of IMPORTERS.filter(({ name }) => name === (from ?? name))) {
      const entries = read(text, file);
      if (entries) return { format, ...(await takeIn(context, format, entries, dryRun)), dryRun };
    }
    throw invalidField(
      "path",
      `names ${file}, which is of no format that this release imports`,
      "It imports the file that a packed skill writes. For an export or a backup, use `rookery restore`.",
    );
  },
});

async function takeIn(
  context: Context,
  format: string,
  entries: readonly Entry[],
  dryRun: boolean,
): Promise<Omit<Imported, "format" | "dryRun">> {
  const { principal, now } = context;
  const reasons: string[] = [];
  const [personas, memories] = [new Set<string>(), new Map<string, Parameters<typeof decideCreate>[0]>()];
  for (const entry of entries) {
    try {
      if (entry.type === "memory")
        memories.set(
          idOf(format, entry.key),
          await readContent(context, parseInput(ENTRY_FIELDS, entry.fields)),
        );
      else for (const id of await takePersona(context, entry, dryRun)) personas.add(id);
    } catch (error) {
      if (!hasCode(error, "invalid_input", "already_exists")) throw error;
      reasons.push(`${entry.place}: ${error.message}`);
    }
  }
  const added = await context.writeAside(async (writer) => {
    let count = 0;
    for (const [id, said] of memories) {
      const same = textDigestOf(
        { owner: principal.actor, person: principal.person, placement: PLACEMENT },
        said.text,
      );
      const isHere =
        (await writer.transaction.record(id)) ??
        (await writer.transaction.records({ reader: principal, types: ["memory"], digest: same }, 1))[0];
      if (isHere) continue;
      if (!dryRun)
        await writer.commit(memoryType, id, decideCreate(defined(said), PLACEMENT, principal, now));
      count += 1;
    }
    return count;
  });
  const imported = added + personas.size;
  return { imported, skipped: entries.length - imported, reasons: reasons.slice(0, MOST_REASONS) };
}

/** Gives its id if it is new. One that is here, or was removed, is never replaced. */
async function takePersona(
  context: Context,
  { source, place }: Extract<Entry, { type: "persona" }>,
  dryRun: boolean,
): Promise<string[]> {
  if (typeof source !== "string")
    throw new RookeryError("invalid_input", "It is not text.", "Give a persona as the text of its file.");
  const persona = readPersona(source, place);
  const shelf = await openShelf(context);
  const known = shelf.personas.find(({ id }) => id === persona.id);
  if (known && known.text !== persona.text)
    throw new RookeryError(
      "already_exists",
      `There is another persona ${persona.id}, which stays.`,
      "To take this one, save it as a file and run `rookery persona add FILE --replace`.",
    );
  if (known || wasRemoved(shelf, persona.id)) return [];
  if (!dryRun) await shelve(context, source, place, {});
  return [persona.id];
}

/** In the form of a ULID, and the same in every run and every home. */
function idOf(format: string, key: unknown): string {
  return `000000${digest([format, key]).toUpperCase()}`;
}
