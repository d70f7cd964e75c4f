import type { Actor } from "../../core/actors.js";
import type { LogEvent } from "../../core/events.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../../core/paging.js";
import { advance } from "../../core/records.js";
import { clip } from "../../core/text.js";
import { limit, phrase, recordId } from "../../engine/fields.js";
import { type AnyRecord, findRecord, findStates } from "../../engine/find.js";
import { type Context, operation } from "../../engine/operation.js";
import { parseHistory } from "../../engine/replay.js";
import { draftsOf } from "../../engine/versions.js";
import type { Snapshot } from "../../store/port.js";
import {
  isProposal,
  type Memory,
  type MemoryChange,
  type MemorySummary,
  memoryType,
  readableMemory,
  successorOf,
  summarise,
} from "../memory/index.js";
import { RENEWED } from "../work/index.js";

export interface HistoryEntry {
  readonly version: number;
  /** Such as `memory.revised`. */
  readonly event: string;
  readonly actor: Actor;
  readonly time: string;
  /** The start of the text, title, reason or outcome that the event set. */
  readonly text?: string;
  /** The fields that a revision touched. */
  readonly fields?: string[];
  /** Whom it sent or assigned the record to. */
  readonly to?: Actor;
  /** It lost a race with a change from another home. */
  readonly lost?: true;
  /** It was only proposed, since a human had pinned the memory. */
  readonly proposed?: true;
  /** For `memory.settled`: whether the proposal was accepted. */
  readonly accepted?: boolean;
}

export interface History {
  readonly id: string;
  /** What happened to this record, the latest first. */
  readonly items: HistoryEntry[];
  readonly cursor?: string;
  /** The memories it replaced and that replaced it, with itself, the latest first. */
  readonly lineage: MemorySummary[];
  /** The lineage goes on: ask for the history of its first or last memory. */
  readonly lineageContinues: boolean;
}

/** In each direction. */
const MOST_RELATIVES = 10;

export const history = operation({
  summary: "Show how a record changed, and what a memory replaced and was replaced by",
  fields: { id: recordId(), limit: limit(LIMITS.history), cursor: phrase("From the page before") },
  readOnly: true,
  served: true,
  run: (context, input): Promise<History> =>
    context.read(async (snapshot) => {
      const record = await findRecord(context, snapshot, input.id);
      const events = parseHistory(await snapshot.eventsOf(record.id));
      const proposed = record.type === "memory" ? proposalsAmong(events) : new Set();
      const drafts = draftsOf(context.principal, record, events);
      const all = events
        .map((event) => (drafts.has(event.id) ? { ...event, payload: null } : event))
        .map((event, index) => entryOf(record, event, index + 1, proposed.has(event.id)))
        .filter(({ event }) => event !== RENEWED);
      const entries =
        input.cursor === undefined ? all : all.slice(0, decodeCursor("history", input.cursor, "cursor")[0]);
      const items = fitPage(entries.toReversed(), input.limit ?? LIMITS.history.usual, LIMITS.pageBytes / 2);
      const left = entries.length - items.length;
      return defined({
        id: record.id,
        items,
        cursor: left > 0 ? encodeCursor("history", [left]) : undefined,
        ...(record.type === "memory"
          ? await lineageOf(context, snapshot, record)
          : { lineage: [], lineageContinues: false }),
      });
    }),
});

/** The fields of any type's payloads that history shows. */
interface ShownFields {
  readonly content?: { readonly text: string };
  readonly set?: { readonly text?: string; readonly title?: string };
  readonly clear?: readonly string[];
  readonly title?: string;
  readonly reason?: string;
  readonly outcome?: string;
  readonly to?: Actor;
  readonly accepted?: boolean;
}

function entryOf(
  record: AnyRecord,
  { id, type, payload, actor, time }: LogEvent,
  version: number,
  proposed: boolean,
): HistoryEntry {
  const purged = record.type === "memory" ? record.purged : record.status === "purged";
  const {
    content,
    set,
    clear = [],
    title,
    reason,
    outcome,
    to,
    accepted,
  } = ((!purged && payload) || {}) as ShownFields;
  const text =
    content?.text ??
    set?.text ??
    (record.type === "memory" ? undefined : (set?.title ?? title ?? reason ?? outcome));
  return defined({
    version,
    event: type,
    actor,
    time,
    text: text && clip(text, LIMITS.summaryLength),
    fields: set && [...Object.keys(set), ...clear],
    to,
    proposed: proposed || undefined,
    accepted,
    lost: record.lost?.includes(id) || undefined,
  });
}

async function lineageOf(
  context: Context,
  snapshot: Snapshot,
  memory: Memory,
): Promise<Pick<History, "lineage" | "lineageContinues">> {
  const later = await successors(context, snapshot, memory);
  const earlier = await predecessors(context, snapshot, memory);
  const lineage = [];
  for (const relative of [
    ...later.slice(0, MOST_RELATIVES).toReversed(),
    memory,
    ...earlier.slice(0, MOST_RELATIVES),
  ])
    lineage.push(await summarise(snapshot, relative));
  return { lineage, lineageContinues: Math.max(later.length, earlier.length) > MOST_RELATIVES };
}

async function successors(context: Context, snapshot: Snapshot, memory: Memory): Promise<Memory[]> {
  const chain = new Map([[memory.id, memory]]);
  for (const known of chain.values()) {
    const next = await readableMemory(context, snapshot, successorOf(known)?.id);
    if (next && chain.size <= MOST_RELATIVES + 1) chain.set(next.id, next);
  }
  return [...chain.values()].slice(1);
}

async function predecessors(context: Context, snapshot: Snapshot, memory: Memory): Promise<Memory[]> {
  const tree = new Map([[memory.id, memory]]);
  for (const { id } of tree.values()) {
    if (tree.size > MOST_RELATIVES + 1) break;
    const query = { reader: context.principal, types: ["memory"] as const, successor: id };
    for (const older of await findStates<Memory>(snapshot, query, MOST_RELATIVES + 1))
      tree.set(older.id, older);
  }
  return [...tree.values()].slice(1);
}

/** The ids of the events in a memory's history that were held as proposals. */
export function proposalsAmong(events: readonly LogEvent[]): Set<string> {
  const ids = new Set<string>();
  let memory: Memory | undefined;
  for (const event of events) {
    if (memory && isProposal(memory, event)) ids.add(event.id);
    memory = advance(memoryType, memory, event as LogEvent<MemoryChange>);
  }
  return ids;
}
