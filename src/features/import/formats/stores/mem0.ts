import type { Entry, Importer, MemoryEntry, ReadOptions } from "../entry.js";
import { jsonOf, startOf, unreadableFile } from "../files.js";
import type { Source, SourceFile } from "../source.js";
import {
  decoded,
  details,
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
import { firstRows } from "./first-rows.js";
import { fitted } from "./fit.js";

const STORE = "vector_store.db";
/** Node's and Python's. */
const HISTORIES = ["memory.db", "history.db"];
/** What serves mem0's own search and bookkeeping. */
const INTERNAL = new Set(["hash", "text_lemmatized", "structured_attributes", "immutable"]);

interface Found {
  readonly place: string;
  item?: Row;
  readonly changes: Row[];
}

/** A saved answer of `getAll`, the local store or its history, or a folder with any of them. */
export const mem0: Importer = {
  name: "mem0",
  places: ["~/.mem0"],
  recognises: async (source) => (await filesIn(source)).length > 0,
  read: (source, options) => fitted(read(source, options)),
};

async function partOf(file: SourceFile): Promise<"answer" | "store" | "history" | undefined> {
  const database = await file.database();
  if (database?.columns("vectors").includes("payload")) return "store";
  const isHistory = ["memory_history", "history"].some((table) =>
    database?.columns(table).includes("memory_id"),
  );
  if (database) return isHistory ? "history" : undefined;
  const start = await startOf(file);
  const mark = /"memory"\s*:\s*"/;
  const isAnswer = /^\s*\[/.test(start)
    ? (await firstRows(file, mark)).some(({ id, memory }) => id !== undefined && typeof memory === "string")
    : /^\s*\{[^[{]{0,2000}"results"\s*:\s*\[/.test(start) && mark.test(start);
  return isAnswer ? "answer" : undefined;
}

/** The store and its history each bring the other, if it lies beside them. */
async function filesIn(source: Source): Promise<SourceFile[]> {
  const { only } = source;
  const part = only && (await partOf(only));
  if (only && part !== "store" && part !== "history") return part ? [only] : [];
  const files = only ? [only] : [];
  for (const name of [STORE, ...HISTORIES]) {
    const file = source.file(name);
    const found = file && (await partOf(file));
    if (found && found !== part) files.push(file);
  }
  // One JSON file does not make a folder mem0's.
  if (only || files.length === 0) return files;
  for (const file of source.files)
    if (/^[^/]+\.json$/i.test(file.name) && (await partOf(file))) files.unshift(file);
  return files;
}

/** Keys come in snake case, in camel case, and mixed. */
function snakeCased(value: unknown): Row {
  return Object.fromEntries(
    Object.entries(rowOf(value)).map(([name, one]) => [
      name.replace(/(?<=[a-z])[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
      one,
    ]),
  );
}

async function* read(source: Source, { now }: ReadOptions): AsyncGenerator<Entry> {
  const memories = new Map<string, Found>();
  const problems: Entry[] = [];
  const take = (place: string, given: unknown, item?: Row): Found | undefined => {
    const id = labelOf(given);
    if (id === undefined) return void problems.push(unreadable(place, "It has no id."));
    const memory = memories.get(id) ?? { place, changes: [] };
    memories.set(id, memory);
    memory.item = item ?? memory.item;
    return memory;
  };
  for (const file of await filesIn(source)) {
    const database = await file.database();
    for (const { id, payload } of rowsOf(database, "vectors")) {
      const { data, ...others } = snakeCased(decoded(payload));
      take(`${file.name}, memory ${labelOf(id)}`, id, { ...others, memory: data });
    }
    for (const row of [...rowsOf(database, "memory_history"), ...rowsOf(database, "history")])
      take(`${file.name}, row ${labelOf(row.id)}`, row.memory_id)?.changes.push(row);
    if (database) continue;
    const answer = await jsonOf(file);
    const { results = answer, next } = rowOf(answer);
    if (!Array.isArray(results))
      throw unreadableFile(file, 'has no list "results"', "Save an answer of getAll.");
    if (next)
      problems.push(unreadable(file.name, "It is one page of several. Save and import the others too."));
    for (const [index, item] of listOf(results).entries())
      take(`${file.name}, memory ${index + 1}`, rowOf(item).id, snakeCased(item));
  }
  for (const [id, memory] of memories) yield entryOf(id, memory, now);
  yield* problems;
}

function entryOf(id: string, { place, item, changes }: Found, now?: Date): Entry {
  const { id: _, memory, metadata, ...top } = item ?? {};
  // The store mixes the metadata with the item's own keys.
  const { user_id, agent_id, run_id, categories, created_at, updated_at, expiration_date, ...others } = {
    ...snakeCased(metadata),
    ...Object.fromEntries(
      Object.entries(top).filter(([name, value]) => value !== null && !INTERNAL.has(name)),
    ),
  } as Row;
  const [user, agent, expiry] = [labelOf(user_id), labelOf(agent_id), timeOf(expiration_date)];
  const at = timeOf(created_at) ?? timeOf(changes[0]?.created_at);
  const wordings = changes.flatMap((row) => {
    const text = wordsOf(row.new_value ?? row.new_memory);
    return text === undefined ? [] : [{ text, at: timeOf(row.updated_at) }];
  });
  const current = wordsOf(memory);
  if (current !== undefined && current !== wordings.at(-1)?.text)
    wordings.push({ text: current, at: timeOf(updated_at) });
  const [first] = wordings;
  if (!first) return unreadable(place, "It has no text.");
  const fieldsOf = (text: string): Row => ({
    // mem0 leaves out whom a text is about.
    text: joined([joined([user, text], ": "), details({ ...others, expires: expiry })]),
    people: labelsOf(user),
    tags: labelsOf(categories),
    source: details({ Run: run_id }),
  });
  // A first wording with a time of change is a revision to whoever imported the one before it.
  const steps: StepOf<MemoryEntry>[] = wordings
    .filter((wording) => wording !== first || first.at)
    .map(({ text, at: when }) => ({ type: "revised", fields: fieldsOf(text), at: when }));
  const deletion = changes.find((row) => (row.action ?? row.event) === "DELETE");
  if (deletion) steps.push({ type: "forgotten", reason: "Deleted in mem0", at: timeOf(deletion.updated_at) });
  else if (
    expiry &&
    now &&
    /^\d{4}-\d\d-/.test(expiry) &&
    expiry.slice(0, 10) < now.toISOString().slice(0, 10)
  )
    steps.push({ type: "forgotten", reason: "Expired in mem0", at: at && at > expiry ? undefined : expiry });
  const author = agent === undefined ? undefined : { kind: "agent" as const, id: agent };
  return { type: "memory", place, key: id, formerId: id, at, author, fields: fieldsOf(first.text), steps };
}
