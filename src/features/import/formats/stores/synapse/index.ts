import { hasCode } from "../../../../../core/errors.js";
import type { Entry, Importer } from "../../entry.js";
import { jsonOf, orUnreadable, startOf, unreadableFile } from "../../files.js";
import type { Source, SourceFile } from "../../source.js";
import { ignored, listOf, type Row, rowOf, rowsOf, unreadable } from "../../values.js";
import { fitted } from "../fit.js";
import { agentEntries, globalPatterns } from "./agents.js";
import { profileEntries } from "./profile.js";
import { type PlacedRow, recordEntries } from "./records.js";

const VERSION = 1;

interface Parts {
  readonly working?: SourceFile;
  readonly longTerm?: SourceFile;
  readonly skill?: SourceFile;
  readonly agents: readonly SourceFile[];
}

/** Professor Synapse: the skill's folder or zip, the plugin's data folder, or just `memory/`. */
export const synapse: Importer = {
  name: "synapse",
  places: [
    "~/.claude/plugins/data/professor-synapse*",
    "~/.claude/skills/professor-synapse*",
    "./.claude/skills/professor-synapse*",
  ],
  recognises,
  read: (source) => fitted(read(source)),
};

async function recognises(source: Source): Promise<boolean> {
  if (source.only) return (await isWorking(source.only)) || isLongTerm(source.only);
  const { working, longTerm, skill, agents } = await partsOf(source);
  if ((working && (await isWorking(working))) || (longTerm && (await isLongTerm(longTerm)))) return true;
  if (skill) return /^name:[ "']*professor-synapse/im.test(await startOf(skill));
  const start = agents[0] ? await startOf(agents[0]) : "";
  return /^emoji:/m.test(start) && /^triggers:/m.test(start);
}

async function isWorking(file: SourceFile): Promise<boolean> {
  const start = await startOf(file);
  // `meta` and `profile` come first, and a long profile may push `active` out of sight.
  const marks = [/"schema_version"\s*:/, /"profile"\s*:\s*\{/, /"active"\s*:\s*\[|"focus_areas"\s*:/];
  return /^\s*\{/.test(start) && marks.every((mark) => mark.test(start));
}

async function isLongTerm(file: SourceFile): Promise<boolean> {
  const database = await file.database();
  return ["record", "changelog"].every((table) => database?.columns(table).includes("agent"));
}

async function partsOf(source: Source): Promise<Parts> {
  const { only } = source;
  const inMemory = (name: string): SourceFile | undefined =>
    source.file(`memory/${name}`) ?? source.file(name);
  if (only)
    return (await only.database())
      ? { working: source.file("memory.json"), longTerm: only, agents: [] }
      : { working: only, longTerm: source.file("longterm.db"), agents: [] };
  return {
    working: inMemory("memory.json"),
    longTerm: inMemory("longterm.db"),
    skill: source.file("SKILL.md"),
    agents: source.files.filter(({ name }) => /^agents\/(?!index\.md$)[^/.][^/]*\.md$/i.test(name)),
  };
}

async function* read(source: Source): AsyncGenerator<Entry> {
  const { working, longTerm, skill, agents } = await partsOf(source);
  const problems: Entry[] = [];
  /** One broken half of a store does not hold up the other. */
  async function half<Read>(
    file: SourceFile | undefined,
    open: (file: SourceFile) => Promise<Read>,
  ): Promise<Read | undefined> {
    try {
      return file && (await open(file));
    } catch (error) {
      if (!hasCode(error, "invalid_input") || file === source.only) throw error;
      problems.push(unreadable(file!.name, error.message));
      return undefined;
    }
  }
  const state = await half(working, workingState);
  const version = rowOf(state?.meta).schema_version ?? VERSION;
  if (Number(version) !== VERSION)
    throw unreadableFile(
      working!,
      `is of Professor Synapse's schema ${JSON.stringify(version)}, and this release knows ${VERSION}`,
      "Upgrade Rookery.",
    );
  const tables = await half(longTerm, tablesOf);
  yield* problems;
  for (const file of agents) yield* orUnreadable(file, agentEntries(file));
  if (skill) yield* orUnreadable(skill, globalPatterns(skill));
  if (working) yield* profileEntries(rowOf(state?.profile), working.name);
  const active = listOf(state?.active).map((item, index) => ({
    place: `${working?.name}, active item ${index + 1}`,
    row: { ...rowOf(item), kind: "item" },
  }));
  yield* recordEntries([...active, ...(tables?.record ?? [])], tables?.edge ?? [], tables?.changelog ?? []);
  if (tables?.changelog.length)
    yield ignored(
      `${longTerm?.name}, changelog`,
      "Synapse's change log only repeats its records' headlines.",
    );
}

async function workingState(file: SourceFile): Promise<Row> {
  const state = rowOf(await jsonOf(file));
  if (Array.isArray(state.active)) return state;
  if (rowOf(state.meta).schema_version !== undefined && state.active === undefined) return state;
  throw unreadableFile(file, 'has no list "active"', "Restore it from memory.json.bak.");
}

async function tablesOf(file: SourceFile): Promise<Record<"record" | "edge" | "changelog", PlacedRow[]>> {
  const database = await file.database();
  // The tool leaves an empty file until its first record.
  if (file.size > 0 && !database?.columns("record").length)
    throw unreadableFile(file, "is not a database with the table record", "Restore it from a backup.");
  const all = (table: string): PlacedRow[] =>
    Array.from(rowsOf(database, table), (row, index) => ({
      place: `${file.name}, ${table} ${index + 1}`,
      row,
    }));
  return { record: all("record"), edge: all("edge"), changelog: all("changelog") };
}
