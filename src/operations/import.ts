import { basename, dirname } from "node:path";
import { digest } from "../core/digest.js";
import { hasCode, invalidField, RookeryError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { oneLine } from "../core/text.js";
import type { Entry } from "../importers/entry.js";
import { learned } from "../importers/learned.js";
import type { SourceFile } from "../importers/source.js";
import { decideCreate } from "../memory/decide.js";
import { type Content, EVERY_PERSONA, type Memory, PATTERN_KINDS, statusOf } from "../memory/memory.js";
import { place } from "../memory/placement.js";
import { isRestatement } from "../memory/restate.js";
import { memoryType } from "../memory/type.js";
import { LEARNED_FILE } from "../personas/pack-pages.js";
import { readPersona } from "../personas/persona.js";
import { CONTENT_FIELDS, readContent } from "./content.js";
import { shelve } from "./experts/edit.js";
import { openShelf, personaIds, unknownPersona, wasRemoved } from "./experts/shelf.js";
import { choice, flag, nonBlankText, required } from "./fields.js";
import { scanRecords } from "./find.js";
import { parseInput } from "./input.js";
import { type Context, operation } from "./operation.js";
import { type Warned, warned } from "./present.js";
import { valueOfKey } from "./save.js";
import { selectMemories } from "./scope.js";
import { passLinks } from "./upkeep/links.js";

export interface Imported extends Warned {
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
const PAGE = 256;
type Said = Partial<Content> & { readonly text: string };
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
    if (/\.(?:skill|zip)$/i.test(file))
      throw invalidField(
        "path",
        `names ${file}, which is a packed skill and not what one has learned`,
        `Ask the skill for ${LEARNED_FILE} at the end of a conversation, and import that.`,
      );
    const text = (await context.workplace.folderAt(dirname(file), "/")).text(
      basename(file),
      LIMITS.pages.totalBytes,
    );
    const only: SourceFile = {
      name: basename(file),
      size: text.length,
      modifiedAt: context.now.toISOString(),
      async *bytes() {
        yield Buffer.from(text);
      },
      database: async () => undefined,
    };
    const source = { path: file, only, files: [only], file: () => undefined };
    for (const importer of IMPORTERS.filter(({ name }) => name === (from ?? name))) {
      if (!(await importer.recognises(source))) continue;
      const entries: Entry[] = [];
      for await (const entry of importer.read(source, {})) entries.push(entry);
      return { format: importer.name, ...(await takeIn(context, importer.name, entries, dryRun)), dryRun };
    }
    throw invalidField(
      "path",
      `names ${file}, which is of no format that this release imports`,
      'It imports the file that a packed skill writes, which has "rookery": "learned". For an export or a backup, use `rookery restore`.',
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
  const placement = place({ visibility: "personal" }, undefined, principal);
  const reasons: string[] = [];
  const [personas, memories] = [new Set<string>(), new Map<string, Said>()];
  for (const entry of entries) {
    try {
      if (entry.type === "unreadable") reasons.push(`${entry.place}: ${entry.problem}`);
      else if (entry.type === "memory")
        memories.set(
          idOf(format, entry.key),
          await readContent(context, parseInput(ENTRY_FIELDS, entry.fields)),
        );
      else if (entry.type === "persona")
        for (const id of await takePersona(context, entry, dryRun)) personas.add(id);
    } catch (error) {
      if (!hasCode(error, "invalid_input", "already_exists")) throw error;
      reasons.push(
        error.message.startsWith(entry.place) ? error.message : `${entry.place}: ${error.message}`,
      );
    }
  }
  const known = await knownAmong(context, memories);
  const experts = new Set([...(await personaIds(context)), ...personas]);
  const warnings = new Set<string>();
  const scope = { owner: principal.actor, person: principal.person, placement };
  const added = await context.writeAside(async (writer) => {
    let count = 0;
    for (const [id, said] of memories) {
      if (known.has(id) || (await writer.transaction.record(id))) continue;
      // Or a pattern for everyone would belong to the persona that imports it.
      const persona =
        said.persona ?? (said.kind && PATTERN_KINDS.includes(said.kind) ? EVERY_PERSONA : undefined);
      for (const warning of unknownPersona(persona, experts)) warnings.add(warning);
      count += 1;
      if (dryRun) continue;
      const held = await valueOfKey(writer.transaction, scope, said.key);
      const changes = decideCreate(defined({ ...said, persona }), placement, principal, now);
      const memory = await writer.commit(memoryType, id, changes);
      if (held && statusOf(memory) === "current") await passLinks(context, writer, held, id);
    }
    return count;
  });
  const imported = added + personas.size;
  return {
    imported,
    skipped: entries.length - imported,
    reasons: reasons.slice(0, MOST_REASONS),
    ...warned([...warnings].slice(0, MOST_REASONS)),
  };
}

/** The skill may hand back what its snapshot told it, whoever wrote that and even if it is now forgotten. */
function knownAmong(context: Context, memories: ReadonlyMap<string, Said>): Promise<Set<string>> {
  const wording = (text: string): string => oneLine(text).normalize("NFC");
  const byText = new Map<string, string[]>();
  for (const [id, { text }] of memories)
    byText.set(wording(text), [...(byText.get(wording(text)) ?? []), id]);
  return context.read(async (snapshot) => {
    const selection = await selectMemories(context, snapshot, {});
    const statuses = ["current", "superseded", "forgotten"];
    const known = new Set<string>();
    for await (const { state } of scanRecords(snapshot, { ...selection, statuses }, PAGE)) {
      const memory = state as Memory;
      for (const id of byText.get(wording(memory.content.text)) ?? [])
        if (isRestatement(memory, memories.get(id)!)) known.add(id);
    }
    return known;
  });
}

/** Gives its id if it is new. One that is here, or was removed, is never replaced. */
async function takePersona(
  context: Context,
  { source, place: where }: Extract<Entry, { type: "persona" }>,
  dryRun: boolean,
): Promise<string[]> {
  if (typeof source !== "string")
    throw new RookeryError("invalid_input", "It is not text.", "Give a persona as the text of its file.");
  const persona = readPersona(source, where);
  const shelf = await openShelf(context);
  const known = shelf.personas.find(({ id }) => id === persona.id);
  if (known && known.text !== persona.text)
    throw new RookeryError(
      "already_exists",
      `There is another persona ${persona.id}, which stays.`,
      "To take this one, save it as a file and run `rookery persona add FILE --replace`.",
    );
  if (known || (await wasRemoved(context, shelf, persona.id))) return [];
  if (!dryRun) await shelve(context, source, where, {});
  return [persona.id];
}

/** In the form of a ULID, and the same in every run and every home. */
function idOf(format: string, key: unknown): string {
  return `000000${digest([format, key]).toUpperCase()}`;
}
