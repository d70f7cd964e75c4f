import type * as z from "zod/mini";
import type { Principal } from "./actors.js";
import type { Change, LogEvent } from "./events.js";
import type { Facet } from "./selection.js";
import type { Recall } from "./usage.js";

export interface RecordState {
  readonly id: string;
  readonly type: string;
  readonly version: number;
  readonly updatedAt: string;
}

/** How a store files a record. A store never looks inside the state itself. */
export interface Listing {
  readonly facet: Facet;
  readonly status: string;
  readonly at: number;
  readonly pinned?: boolean;
  readonly due?: number;
  /** Its place in a queue, the lowest first. */
  readonly rank?: number;
  /** When it changes with no event: a lease or a reservation ends, or a memo comes out. */
  readonly until?: number;
  /** The record that it belongs under. */
  readonly parent?: string;
  /** Equal for records with the same content in the same scope. */
  readonly digest?: string;
  /** Records in one slot follow each other in the order of their positions. */
  readonly slot?: Slot;
  /** The record that replaced this one. */
  readonly successor?: string;
}

export interface Slot {
  readonly name: string;
  readonly position: string;
}

/** What recall knows of a record. */
export interface Searchable {
  readonly content: {
    readonly body: readonly string[];
    /** Words that say what the record is about, and so count for more. */
    readonly headings: readonly string[];
    readonly tags: readonly string[];
    readonly people: readonly string[];
    /** The paths of the files that it is about. */
    readonly files?: readonly string[];
    /** The ids of the records that it is linked to. */
    readonly links?: readonly string[];
  };
  readonly thread?: string;
  /** When it stopped being true. */
  readonly until?: number;
}

/** A piece of a record that is filed and found by itself. One id always has the same content. */
export interface Part {
  readonly state: RecordState;
  readonly listing: Listing;
  readonly content: Searchable["content"];
}

/** The rules of one type of record. Its event types start with its name and a dot. */
export interface RecordType<State extends RecordState = RecordState, Of extends Change = Change> {
  readonly name: string;
  readonly payloads: Readonly<Record<string, z.ZodMiniType>>;
  /** The event type that blanks the record's other events. */
  readonly purgedBy?: string;
  /** Where a purge erases only a part of the record: the ids of the events that it covers and that are not blank yet. */
  readonly purgedIn?: (history: readonly LogEvent[]) => string[];
  /** Total: any event on any state gives a state, or none while the record's creation is missing. */
  apply(state: State | undefined, event: LogEvent<Of>): State | undefined;
  /** Where the log stores an event in a shorter form than `apply` takes: to that form, and a history back from it. */
  readonly packing?: {
    packed(event: LogEvent): LogEvent;
    unpacked(history: readonly LogEvent[]): Iterable<LogEvent>;
  };
  listing(state: State): Listing;
  searchable?(state: State): Searchable | undefined;
  parts?(state: State): readonly Part[];
  /** How a purge names it when it holds the purged text too, where its id would not help. */
  nameAsCopy?(state: State): string;
  /** What it adds, once, to the usage of memories. */
  recalls?(state: State): readonly Recall[];
  /** The event without its mentions of records that a reader may not see. */
  censored?(event: LogEvent<Of>, visible: (id: string) => Promise<boolean>): Promise<LogEvent<Of>>;
  /** Throws to refuse what a write here does to a record. `changes` are those that the actor asks for in its own name. */
  guard?(before: State | undefined, after: State, changes: readonly Of[], by: Principal): void;
  /** Notes which record comes next in this one's slot. */
  followedBy?(state: State, next: State | undefined): State;
}

/** The union of changes that a table of payload schemas describes. */
export type ChangeOf<Payloads extends Record<string, z.ZodMiniType>> = {
  [Type in keyof Payloads & string]: Change<Type, z.infer<Payloads[Type]>>;
}[keyof Payloads & string];

/** The fields that every state takes from the first event that applies. */
export function headOf(event: LogEvent): Omit<RecordState, "type"> {
  return { id: event.record, version: event.version, updatedAt: event.time };
}

/**
 * One step of the fold. Every event raises the version, also one that lost a race, so a version
 * read before a merge is stale after it.
 */
export function advance<State extends RecordState, Of extends Change>(
  type: RecordType<State, Of>,
  state: State | undefined,
  event: LogEvent<Of>,
): State | undefined {
  const next = event.payload === null ? state : type.apply(state, event);
  if (!state || !next) return next;
  return { ...next, version: Math.max(state.version + 1, event.version), updatedAt: event.time };
}
