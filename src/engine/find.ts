import { RookeryError } from "../core/errors.js";
import { SHORTEST_ID_PREFIX } from "../core/ids.js";
import type { RecordState } from "../core/records.js";
import type { Selection } from "../core/selection.js";
import { quote } from "../core/text.js";
import { canRead } from "../core/visibility.js";
import { startForFormerId } from "../features/import/formats/ids.js";
import { type Memory, type Recallable, readersOf } from "../features/memory/rules/memory.js";
import type { AnyWork } from "../features/work/any-work.js";
import { isWork, readersOfWork, WORK_TYPES } from "../features/work/work.js";
import type { RecordQuery, Snapshot, StoredRecord } from "../store/port.js";
import type { Context } from "./operation.js";

// Lookups on behalf of a reader. A record that the reader may not see is, to them, not there.

/** The types that `list`, `changes` and `history` know. */
export const RECORD_TYPES = ["memory", ...WORK_TYPES] as const;
export type AnyRecord = Memory | AnyWork;
type Typed<Type extends AnyRecord["type"]> = Extract<AnyRecord, { type: Type }>;
type Reader = Pick<Context, "principal">;

const MOST_CANDIDATES = 5;
const LARGEST_SCAN = 256;

export async function findStates<State extends RecordState>(
  snapshot: Snapshot,
  query: RecordQuery & { types: readonly State["type"][] },
  limit?: number,
): Promise<State[]> {
  return (await snapshot.records(query, limit)).map((record) => record.state as State);
}

/** For a caller that stops when it has enough. It reads `first` records, then ever more at a time. */
export async function* scanRecords(
  snapshot: Snapshot,
  query: RecordQuery,
  first: number,
): AsyncGenerator<StoredRecord> {
  let { after } = query;
  for (let size = first; ; size = Math.min(size * 2, LARGEST_SCAN)) {
    const records = await snapshot.records({ ...query, after }, size);
    yield* records;
    if (records.length < size) return;
    after = placeOf(query, records.at(-1)!);
  }
}

/** Where a record stands in the order of a query. */
export function placeOf(
  { ranked, dueBy }: RecordQuery,
  record: StoredRecord,
): { place: number; number: number } {
  const place = ranked ? record.rank : dueBy === undefined ? record.at : record.due;
  return { place: place ?? 0, number: record.number };
}

export async function stateOf<State extends RecordState>(
  snapshot: Snapshot,
  id: string,
): Promise<State | undefined> {
  return (await snapshot.record(id))?.state as State | undefined;
}

export function isPurged(record: AnyRecord): boolean {
  return record.type === "memory" ? record.purged !== undefined : record.status === "purged";
}

export function findMemory(context: Reader, snapshot: Snapshot, typed: string): Promise<Memory> {
  return findOfType(context, snapshot, "memory", typed);
}

export async function findOfType<Type extends AnyRecord["type"]>(
  context: Reader,
  snapshot: Snapshot,
  type: Type,
  typed: string,
): Promise<Typed<Type>> {
  const found = await findRecord(context, snapshot, typed, type);
  if (found.type === type) return found as Typed<Type>;
  throw wrongType(typed, found, type);
}

export function wrongType(typed: string, found: AnyRecord, type: string): RookeryError {
  const commands = {
    memory: "`rookery revise` or `forget`",
    reservation: "`rookery release`",
    council:
      found.type === "council" && found.status === "open"
        ? "`rookery council add` or `forget`"
        : "`rookery get`",
  };
  return new RookeryError(
    "wrong_state",
    `${quote(typed)} is a ${found.type}, not a ${type}.`,
    `Use ${commands[found.type as keyof typeof commands] ?? `\`rookery ${found.type}\``} on it.`,
  );
}

/** One that has events of its own. */
export async function findRecord(
  context: Reader,
  snapshot: Snapshot,
  typed: string,
  noun = "record",
): Promise<AnyRecord> {
  const found = await findReadable(context, snapshot, typed, noun);
  if (found.type !== "section") return found as AnyRecord;
  throw new RookeryError(
    "wrong_state",
    `${quote(typed)} is a section of the page ${found.page}, not a ${noun}.`,
    "Edit the page's file, or use `rookery page`.",
  );
}

/** By any form of its id that is ever shown, by the start of it, or by the id that it had before an import. */
export async function findReadable(
  context: Reader,
  snapshot: Snapshot,
  typed: string,
  noun = "record",
  except?: Selection["except"],
): Promise<Recallable | AnyWork> {
  const query = { reader: context.principal, types: [...RECORD_TYPES, "section"] as const, except };
  const like = async (idLike: string | undefined): Promise<(Recallable | AnyWork)[]> =>
    idLike === undefined ? [] : findStates(snapshot, { ...query, idLike }, MOST_CANDIDATES);
  const own = await like(readId(typed));
  const [found, ...others] = own.length > 0 ? own : await like(startForFormerId(typed));
  if (!found) {
    throw new RookeryError(
      "not_found",
      `No ${noun} has the id ${quote(typed)}.`,
      "Use an id as recall or list shows it.",
    );
  }
  if (others.length === 0) return found;
  const candidates = [found, ...others].map(({ id }) => id);
  throw new RookeryError(
    "ambiguous",
    `The id ${quote(typed)} fits more than one record, such as ${candidates.join(", ")}.`,
    "Give the whole id.",
    { details: { candidates } },
  );
}

/** Nothing for what cannot be an id or a part of one. */
export function readId(typed: string): string | undefined {
  const id = typed
    .trim()
    .replace(/^\[|\]$/g, "")
    .toUpperCase();
  return /^[0-9A-Z]+$/.test(id) && id.length >= SHORTEST_ID_PREFIX ? id : undefined;
}

/** By its whole id. */
export async function readableRecord(
  context: Reader,
  snapshot: Snapshot,
  id: string | undefined,
): Promise<AnyRecord | undefined> {
  const record = id === undefined ? undefined : await stateOf<AnyRecord>(snapshot, id);
  if (!record || !RECORD_TYPES.includes(record.type)) return undefined;
  return canRead(context.principal, isWork(record) ? readersOfWork(record) : readersOf(record))
    ? record
    : undefined;
}

export async function readableMemory(
  context: Reader,
  snapshot: Snapshot,
  id: string | undefined,
): Promise<Memory | undefined> {
  const record = await readableRecord(context, snapshot, id);
  return record?.type === "memory" ? record : undefined;
}
