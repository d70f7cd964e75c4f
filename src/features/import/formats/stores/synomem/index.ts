import { RookeryError } from "../../../../../core/errors.js";
import { withoutPrivateIn } from "../../../../../core/secrets/private.js";
import { withoutComments } from "../../../../pages/index.js";
import type { Entry, Importer } from "../../entry.js";
import { jsonLines, orUnreadable, type SourceLine, startOf, textOf, unreadableFile } from "../../files.js";
import { jsonItems } from "../../json-items.js";
import type { Source, SourceFile } from "../../source.js";
import { decoded, ignored, labelOf, rowOf } from "../../values.js";
import { firstRows } from "../first-rows.js";
import { fitted } from "../fit.js";
import type { Directory } from "./directory.js";

const LATEST_DATABASE = 9;
const LATEST_EVENTS = 2;
/** Its first part is the folder of that store's agents. */
const DATABASE = /^((?:workspaces\/[^/]+\/)?)(?:synomem\/)?synomem\.sqlite3$/i;
const EVENT = /^(?:agent|topic|kudos|memo|note|todo|task|post)\.[a-z_.]+$/;

/** A home with all its workspaces, one database, or an export in JSON or JSON Lines. */
export const synomem: Importer = {
  name: "synomem",
  places: ["$SYNOMEM_HOME", "~/.synomem", "~/.agents"],
  async recognises(source) {
    const { only } = source;
    if (!only) return databasesIn(source).length > 0 || isRemote(source);
    const rows = await firstRows(only, /"schemaVersion"\s*:/);
    const isExport = rows.some(({ schemaVersion, type }) => schemaVersion && EVENT.test(labelOf(type) ?? ""));
    return isExport || hasEvents(only);
  },
  read: (source) => fitted(read(source)),
};

function databasesIn({ files }: Source): SourceFile[] {
  return files.filter(({ name }) => DATABASE.test(name));
}

async function hasEvents(file: SourceFile): Promise<boolean> {
  const columns = (await file.database())?.columns("events") ?? [];
  // The kudos-only predecessor has no aggregates.
  return columns.includes("payload") && (columns.includes("aggregate_id") || columns.includes("kudos_id"));
}

async function isRemote(source: Source): Promise<boolean> {
  const file = source.file("synomem/config.json") ?? source.file("config.json");
  const config = rowOf(file && decoded(await startOf(file)));
  return config.schemaVersion !== undefined && rowOf(config.backend).kind === "remote";
}

async function* read(source: Source): AsyncGenerator<Entry> {
  const files = source.only ? [source.only] : databasesIn(source);
  const onServer = !source.only && (await isRemote(source));
  if (files.length === 0)
    throw new RookeryError(
      "invalid_input",
      `The synomem home ${source.path} keeps its data on a server.`,
      "Run `synomem export --format jsonl`, save what it prints, and import that.",
    );
  // All are opened first, so that an unknown version is refused before any entry.
  const stores = [];
  for (const file of files) stores.push({ file, lines: await linesOf(file, file === source.only) });
  // Its schemas cost time to build, which only an import should pay.
  const { readLog } = await import("./log.js");
  if (onServer) yield ignored("config.json", "What is on the synomem server arrives only with an export.");
  for (const { file, lines } of stores) {
    const { entries, directory } = readLog(lines);
    yield* entries;
    const top = DATABASE.exec(file.name)?.[1] ?? "";
    for (const notes of source.files) {
      const folder = notes.name.startsWith(top) && /^([^/]+)\/NOTES\.md$/i.exec(notes.name.slice(top.length));
      if (folder) yield* orUnreadable(notes, notesOf(notes, folder[1]!, directory));
    }
  }
}

async function linesOf(file: SourceFile, mayBeExport: boolean): Promise<SourceLine[]> {
  const unknown = (what: string, version: unknown, latest: number): RookeryError =>
    unreadableFile(
      file,
      `has synomem ${what} of version ${JSON.stringify(version)}, and this release knows up to ${latest}`,
      "Upgrade Rookery.",
    );
  const numbered = (value: unknown, index: number): SourceLine => {
    const where = { place: `${file.name}, event ${index + 1}`, number: index + 1 };
    return value === undefined ? { ...where, problem: "The event is not JSON." } : { ...where, value };
  };
  const database = await file.database();
  let lines: SourceLine[] = [];
  if (database || !mayBeExport) {
    if (database && database.userVersion > LATEST_DATABASE)
      throw unknown("tables", database.userVersion, LATEST_DATABASE);
    if (!database?.columns("events").includes("payload"))
      throw unreadableFile(file, "is not a database with synomem's events", "Restore it from a backup.");
    lines = Array.from(database.rows("events", "sequence"), (row, at) =>
      numbered(withoutPrivateIn(decoded(row.payload), file.onUnpaired), at),
    );
  } else if (/^\s*\[/.test(await startOf(file)))
    for await (const item of jsonItems(file)) lines.push(numbered(item, lines.length));
  else for await (const line of jsonLines(file)) lines.push(line);
  for (const { value } of lines) {
    const version = rowOf(value).schemaVersion ?? 1;
    if (![1, LATEST_EVENTS].includes(Number(version))) throw unknown("events", version, LATEST_EVENTS);
  }
  return lines;
}

async function* notesOf(file: SourceFile, folder: string, directory: Directory): AsyncGenerator<Entry> {
  const text = await textOf(file);
  const isUntouched = /^(?:# .*)?$/.test(withoutComments(text).trim());
  yield isUntouched
    ? ignored(file.name, "Nobody has written in this NOTES.md.")
    : { type: "notes", place: file.name, agent: directory.agent(folder).id, text };
}
