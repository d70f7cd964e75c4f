import type { Actor } from "../core/actors.js";
import type { LogEvent, Receipt } from "../core/events.js";
import type { Listing, RecordState, Slot } from "../core/records.js";
import type { Facet, Selection } from "../core/selection.js";
import type { Usage } from "../core/usage.js";
import type { Corpus, SearchEntry, SearchFilter } from "../search/search-index.js";

/**
 * One workspace's log and its indexes. A store holds no rule: it files what it is given and
 * filters by `admits`. `test/store/contract.ts` is the contract.
 */
export interface Store {
  /** Runs `work` on one unchanging view. */
  read<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result>;
  /** Runs `work` as the workspace's only writer. All of it is durable on return, or none on a throw. */
  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
  /**
   * Events as they lie, whatever release wrote the store and whatever state its indexes are in. A damaged
   * file gives those that can be read, and then, if any may be missing, fails in place of an empty page.
   */
  rawEvents(after: number, limit: number): Promise<RawEvent[]>;
  /** Removes what `blank` left behind of a record, and names the copies that it could not reach. */
  scrub(record: string, keep: string, only?: readonly string[]): Promise<string[]>;
  check(): Promise<Check[]>;
  close(): Promise<void>;
}

export interface Snapshot {
  head(): Promise<LogHead>;
  /** Every pair of type and format in the log. */
  eventTypes(): Promise<{ type: string; format: number }[]>;
  events(after: number, limit: number): Promise<RawEvent[]>;
  eventsOf(record: string): Promise<RawEvent[]>;
  /** Of those of these events that the log has, by id. */
  sequencesOf(ids: readonly string[]): Promise<Map<string, number>>;
  /** Those of these records that the log has any event of, whether or not they are filed. */
  recordsWithEvents(records: readonly string[]): Promise<Set<string>>;
  receipt(actor: Actor, key: string): Promise<Receipt | undefined>;
  /** The events of selected records, in order of arrival, except those of the types in `skip`. */
  changes(selection: Selection, after: number, limit: number, skip?: readonly string[]): Promise<RawEvent[]>;
  /** The same, the latest first. */
  changesBefore(
    selection: Selection,
    before: number,
    limit: number,
    skip: readonly string[],
  ): Promise<RawEvent[]>;
  /** The sequence of the last event of a selected record, or zero. */
  watermark(selection: Selection): Promise<number>;
  /** The time of the actor's last event on a selected record. */
  lastWrite(selection: Selection, actor: Actor): Promise<string | undefined>;
  /** Unfiltered: the facets that a record entered, left or changed in after this sequence. */
  facetsChangedAfter(sequence: number): Promise<Facet[]>;

  /** Unfiltered: for rules and upkeep, never for a reader. */
  record(id: string): Promise<StoredRecord | undefined>;
  /** Newest first by `at`. With `ranked` the lowest rank comes first, or else with `dueBy` the earliest due. */
  records(query: RecordQuery, limit?: number): Promise<StoredRecord[]>;
  /** By selection and status alone, its cost does not depend on the number. */
  count(query: RecordQuery): Promise<number>;
  /** Unfiltered: the records on either side of a position. */
  neighbours(slot: Slot): Promise<{ before?: StoredRecord; after?: StoredRecord }>;

  /** Unfiltered: of those of these memories that have been used. */
  usage(ids: readonly string[]): Promise<Map<string, Usage>>;

  corpus(filter: SearchFilter): Promise<Corpus>;
  /** The records behind documents of a corpus, in the same order. */
  documents(numbers: readonly number[]): Promise<StoredRecord[]>;
  /** A choice that holds for this store alone. It is in no event, so it does not travel. */
  setting(name: string): Promise<unknown>;
  /** That of all its vectors. */
  vectorSpace(): Promise<VectorSpace | undefined>;
  /** Unfiltered: those of any one record that were put with this digest, each at some length. */
  vectorsOf(digest: string): Promise<Float32Array[]>;
  /** Sizes to hold against the log: records, searchable ones, and pairs of term and document. */
  census(): Promise<{ records: number; documents: number; postings: number }>;
}

export interface Transaction extends Snapshot {
  /** Gives the event's sequence. Sequences become visible in order, so a feed skips none. */
  append(event: LogEvent): Promise<number>;
  /** For an event of this same transaction, once the result that it stands for is known. */
  attachReceipt(sequence: number, receipt: Receipt): Promise<void>;
  /** Sets the payloads of a record's events to null, except those of the type `keep`. `only` names them by id. */
  blank(record: string, keep: string, only?: readonly string[]): Promise<void>;
  put(entry: RecordEntry): Promise<void>;
  putSetting(name: string, value: unknown): Promise<void>;
  /**
   * They must be of the store's space. With none, the record counts as embedded all the same. They go
   * when its text is replaced or removed, and outlast `resetIndexes`.
   */
  putVectors(record: StoredRecord, digest: string, vectors: readonly Float32Array[]): Promise<void>;
  /** Drops all vectors. */
  resetVectors(space: VectorSpace | undefined): Promise<void>;
  /** Ties the vectors to the documents as they are now filed, and drops those of what recall no longer finds. */
  relinkVectors(): Promise<void>;
  putUsage(id: string, usage: Usage): Promise<void>;
  /** Takes a record out of every index. Its number may be given to another. */
  remove(id: string): Promise<void>;
  /** Empties every index, also one that is missing or damaged. */
  resetIndexes(rulesVersion: number): Promise<void>;
  /** From now on this home writes as a new origin. */
  renewOrigin(): Promise<void>;
  markIndexed(sequence: number, rulesVersion?: number): Promise<void>;
}

/** Vectors can be compared only within one. */
export interface VectorSpace {
  readonly model: string;
  readonly dimensions: number;
  /** The start of a fixed text's vector, for a model that its name does not pin down. */
  readonly sample?: readonly number[];
}

export interface LogHead {
  readonly workspace: string;
  /** This home's id, and the highest counter that it has used. */
  readonly origin: string;
  readonly counter: number;
  /** The highest clock in the log, from any origin. */
  readonly clock: string;
  readonly sequence: number;
  /** How far the indexes have got, and the version of the rules that made them (zero: no indexes). */
  readonly indexed: number;
  readonly rulesVersion: number;
}

/** An event that nothing has checked. Where a field is not JSON, `damaged` holds it as text. */
export interface RawEvent {
  readonly sequence: number;
  readonly event: Readonly<Record<string, unknown>>;
}

export interface StoredRecord {
  readonly state: RecordState;
  /** Its document in the search index. It also settles ties in a list. */
  readonly number: number;
  readonly at: number;
  readonly due: number | null;
  readonly rank: number | null;
  /** The last event folded into the state. */
  readonly sequence: number;
}

export interface RecordEntry {
  readonly state: RecordState;
  readonly listing: Listing;
  readonly sequence: number;
  /** The record is certainly not filed yet, which saves looking for it. */
  readonly isNew?: boolean;
  /** Absent: recall does not find the record. */
  readonly search?: SearchEntry;
}

export interface RecordQuery extends Selection {
  readonly statuses?: readonly string[];
  readonly pinned?: boolean;
  readonly dueBy?: number;
  readonly ranked?: boolean;
  /** Its `until` is later than this. */
  readonly liveAt?: number;
  /** It has no `until` later than this. */
  readonly freeAt?: number;
  readonly parent?: string;
  readonly digest?: string;
  readonly successor?: string;
  /** A whole id, its start, or its short form. */
  readonly idLike?: string;
  /** Continues a list after the record with this number, whose `at` (or `due`, or `rank`) is `place`. */
  readonly after?: { readonly place: number; readonly number: number };
}

export interface Check {
  readonly name: string;
  readonly ok: boolean;
  /** It passed, and there is still something to tell. */
  readonly warning?: boolean;
  readonly detail: string;
}

/** What only a store in a file can do. */
export interface Archive {
  /** A consistent copy, by default in the home, with the events of the person's `files`. Gives its path. */
  backup(path?: string, files?: Iterable<object>): Promise<string>;
  /** Takes away other users' access to the home and the store. */
  makePrivate(): Promise<void>;
  /** The events in a backup: the log's, then its files'. */
  eventsIn(path: string): AsyncIterable<RawEvent>;
  /** A copy in memory, which takes writes where the file cannot. None of a file larger than `mostBytes`. */
  inMemory(mostBytes: number): Promise<(Store & Archive) | undefined>;
  isReadOnly(): boolean;
  recovery(): Promise<Recovery>;
}

export interface Recovery {
  /** What was found wrong with the file, by any process. While there is something, it takes no writes. */
  damage(): string | undefined;
  noteDamage(reason: string): void;
  /**
   * Makes a new store of the readable events that `isSound` accepts, lets `complete` add to it, and puts it
   * in the file's place. After a kill it starts again, or finishes and gives the report of that run.
   */
  replace<Report extends object>(
    isSound: (event: RawEvent) => boolean,
    complete: (store: Store & Archive, salvaged: Salvaged) => Promise<Report>,
  ): Promise<Report & { setAside?: string }>;
}

/** What a damaged file gave. Its events keep their sequences. */
export interface Salvaged {
  readonly events: number;
  /** How many more it had. If its end is lost, so is the number of those that came last. */
  readonly missing: number;
  readonly endIsLost: boolean;
  /** Those of the missing whose origin and counter its indexes still show, as "ORIGIN COUNTER". */
  readonly missingKeys: ReadonlySet<string>;
  readonly settingsAreLost: boolean;
  /** The states in its indexes, with their statuses. A record may come more than once. */
  filed(): Iterable<{ state: RecordState; status: string }>;
  /** Other copies of its events, the newest first. A damaged one gives what can be read. */
  readonly copies: readonly { readonly path: string; events(): Iterable<RawEvent> }[];
}
