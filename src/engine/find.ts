import { RookeryError } from "../core/errors.js";
import { SHORTEST_ID_PREFIX } from "../core/ids.js";
import { startForFormerId } from "../core/imported-ids.js";
import type { RecordState } from "../core/records.js";
import type { Selection } from "../core/selection.js";
import { quote } from "../core/text.js";
import { type Audience, canRead } from "../core/visibility.js";
import type { RecordQuery, Snapshot, StoredRecord } from "../store/port.js";
import type { Context } from "./operation.js";

// Lookups on behalf of a reader. A record that the reader may not see is, to them, not there.

/** The records that an id can name, by type. A feature adds its own here, beside its `findable`. */
// biome-ignore lint/suspicious/noEmptyInterface: features add to it
export interface FindableRecords {}

/** The same, for pieces of a record that have an id and no events. */
// biome-ignore lint/suspicious/noEmptyInterface: features add to it
export interface FindableParts {}

export type AnyRecord = FindableRecords[keyof FindableRecords];
type Readable = AnyRecord | FindableParts[keyof FindableParts];
type Reader = Pick<Context, "principal" | "features">;

/** What lookups need to know of a type. */
export interface Findable<State extends RecordState = RecordState> {
  readers(record: State): Audience;
  /** For someone who gave its id to a command for another type. */
  nextStep(record: State): string;
  /** Only for a part: the record that it is in, as an error names it. */
  partOf?(this: void, part: State): string;
}

function findable({ features }: Reader): Record<string, Findable> {
  return Object.assign({}, ...features.map((feature) => feature.findable));
}

/** Without the parts. */
export function findableTypes(context: Reader): string[] {
  return Object.entries(findable(context)).flatMap(([type, { partOf }]) => (partOf ? [] : type));
}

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

export async function findOfType<Type extends keyof FindableRecords>(
  context: Reader,
  snapshot: Snapshot,
  type: Type,
  typed: string,
): Promise<FindableRecords[Type]> {
  const found = await findRecord(context, snapshot, typed, type);
  if (found.type === type) return found as FindableRecords[Type];
  throw wrongType(context, typed, found, type);
}

export function wrongType(context: Reader, typed: string, found: Readable, wanted: string): RookeryError {
  const type = findable(context)[found.type]!;
  const what = type.partOf ? `${found.type} of ${type.partOf(found)}` : found.type;
  return new RookeryError(
    "wrong_state",
    `${quote(typed)} is a ${what}, not a ${wanted}.`,
    type.nextStep(found),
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
  if (findable(context)[found.type]!.partOf) throw wrongType(context, typed, found, noun);
  return found as AnyRecord;
}

/** By any form of its id that is ever shown, by the start of it, or by the id that it had before an import. */
export async function findReadable(
  context: Reader,
  snapshot: Snapshot,
  typed: string,
  noun = "record",
  except?: Selection["except"],
): Promise<Readable> {
  const query = {
    reader: context.principal,
    types: Object.keys(findable(context)) as Readable["type"][],
    except,
  };
  const like = async (idLike: string | undefined): Promise<Readable[]> =>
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
  const type = record && findable(context)[record.type];
  return type && !type.partOf && canRead(context.principal, type.readers(record)) ? record : undefined;
}
