import { isPlainObject } from "../../../../core/objects.js";
import { quote } from "../../../../core/text.js";
import type { Entry, Importer, MemoryEntry, ProjectHint } from "../entry.js";
import { jsonOf, orUnreadable, startOf, unreadableFile } from "../files.js";
import type { Source, SourceFile } from "../source.js";
import {
  ignored,
  joined,
  labelOf,
  labelsOf,
  listOf,
  type Row,
  rowOf,
  rowsOf,
  type StepOf,
  timeOf,
  unreadable,
  wordsOf,
} from "../values.js";
import { fitted } from "./fit.js";

const CHUNK = /^(?:(?:\.engram\/)?chunks\/)?[^/]+\.jsonl\.gz$/i;
const NEWEST_MAJOR = 1;
const KINDS = new Map([
  ["decision", "decision"],
  ["architecture", "decision"],
  ["bugfix", "lesson"],
  ["learning", "lesson"],
]);

type Lists = Record<"sessions" | "observations" | "prompts", Iterable<unknown>>;

/** Its export, its database, or the chunks that it syncs through a repository. */
export const engram: Importer = {
  name: "engram",
  places: ["$ENGRAM_DATA_DIR/engram.db", "~/.engram/engram.db", "./.engram/chunks"],
  async recognises(source) {
    const [file] = filesIn(source);
    const database = await file?.database();
    if (database)
      return (
        database.columns("observations").includes("session_id") &&
        database.columns("sessions").includes("directory")
      );
    const start = file ? await startOf(file) : "";
    const opening =
      /^\s*\{\s*(?:"(?:version|exported_at)"\s*:[^,]+,\s*){0,2}"(?:sessions|observations|prompts)"\s*:\s*(?:\[|null)/;
    return opening.test(start) && /"(?:directory|session_id|exported_at)"\s*:/.test(start);
  },
  read: (source) => fitted(read(source)),
};

function filesIn(source: Source): SourceFile[] {
  const one = source.only ?? source.file("engram.db") ?? source.file("engram-export.json");
  return one ? [one] : source.files.filter(({ name }) => CHUNK.test(name));
}

async function* read(source: Source): AsyncGenerator<Entry> {
  const files = filesIn(source);
  for (const file of files) yield* files.length > 1 ? orUnreadable(file, entriesIn(file)) : entriesIn(file);
}

async function listsIn(file: SourceFile): Promise<Lists> {
  const database = await file.database();
  if (database) {
    if (!database.columns("observations").includes("content"))
      throw unreadableFile(
        file,
        "is not a database with engram's observations",
        "Run `engram export`, and import that.",
      );
    const [sessions, observations] = [rowsOf(database, "sessions"), rowsOf(database, "observations")];
    return { sessions, observations, prompts: rowsOf(database, "user_prompts") };
  }
  const all = await jsonOf(file);
  if (!isPlainObject(all) || !("observations" in all || "sessions" in all))
    throw unreadableFile(file, "has none of engram's lists", "Run `engram export`, and import that.");
  const version = labelOf(all.version) ?? "";
  if (Number.parseInt(version.replace(/^v/, ""), 10) > NEWEST_MAJOR)
    throw unreadableFile(
      file,
      `is of version ${quote(version)}, which this release does not know`,
      "Update Rookery.",
    );
  return {
    sessions: listOf(all.sessions),
    observations: listOf(all.observations),
    prompts: listOf(all.prompts),
  };
}

async function* entriesIn(file: SourceFile): AsyncGenerator<Entry> {
  const lists = await listsIn(file);
  const sessions = new Map(Array.from(lists.sessions, rowOf).map((row) => [row.id, row]));
  const projectOf = (row: Row, session: Row = {}): ProjectHint | undefined => {
    const name = labelOf(row.project) ?? labelOf(session.project);
    const folder = name === labelOf(session.project) ? labelOf(session.directory) : undefined;
    const ofSource = CHUNK.test(file.name);
    return name || folder || ofSource ? { folder, name, ofSource } : undefined;
  };
  let number = 0;
  for (const given of lists.observations) {
    const [row, place] = [rowOf(given), `${file.name}, observation ${++number}`];
    if (wordsOf(row.content ?? row.title) === undefined) {
      yield unreadable(place, "It has no text.");
      continue;
    }
    // Every machine counts its ids from 1.
    const key = [row.id, row.session_id, timeOf(row.created_at)];
    const project = projectOf(row, sessions.get(row.session_id));
    yield { place, key, project, ...observation(row, project?.name) };
  }
  for (const row of sessions.values()) {
    const text = wordsOf(row.summary);
    if (text === undefined) continue;
    yield {
      type: "memory",
      place: `${file.name}, session ${labelOf(row.id)}`,
      key: [row.id, timeOf(row.started_at), text],
      at: timeOf(row.ended_at ?? row.started_at),
      project: projectOf(row, row),
      captured: true,
      fields: { text, kind: "note", tags: ["summary"] },
    };
  }
  yield* Array.from(lists.prompts, (_, index) =>
    ignored(`${file.name}, prompt ${index + 1}`, "Prompts are left to the import of transcripts."),
  );
}

function observation(row: Row, project: string | undefined): Omit<MemoryEntry, "key"> {
  const [type, topic] = [labelOf(row.type) ?? "", labelOf(row.topic_key)];
  const [at, changed, deleted] = [timeOf(row.created_at), timeOf(row.updated_at), timeOf(row.deleted_at)];
  const isPersonal = row.scope === "personal";
  const fields = {
    text: joined([labelOf(row.title), wordsOf(row.content)]),
    kind: KINDS.get(type) ?? "fact",
    tags: labelsOf(type),
    // A project that is not found here leaves its memories global, where topics of two would retire each other.
    key: topic && !deleted ? joined([project, isPersonal ? "personal" : undefined, topic], ":") : undefined,
  };
  const steps: StepOf<MemoryEntry>[] = [];
  if (deleted) steps.push({ type: "forgotten", reason: "Deleted in engram", at: deleted });
  else if (changed && changed !== at) steps.push({ type: "revised", fields, at: changed });
  return {
    type: "memory",
    formerId: labelOf(row.id),
    at,
    visibility: isPersonal ? "private" : undefined,
    fields,
    steps,
  };
}
