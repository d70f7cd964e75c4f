import type { Actor } from "../core/actors.js";
import type { LogEvent } from "../core/events.js";
import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../core/paging.js";
import { clip } from "../core/text.js";
import type { MemoryChange } from "../memory/events.js";
import { type Memory, successorOf } from "../memory/memory.js";
import type { Snapshot } from "../store/port.js";
import { limit, phrase, recordId } from "./fields.js";
import { findMemory, findStates, readableMemory } from "./find.js";
import { type Context, operation } from "./operation.js";
import { type MemorySummary, summarise } from "./present.js";
import { parseHistory } from "./replay.js";

export interface HistoryEntry {
  readonly version: number;
  /** Such as `memory.revised`. */
  readonly event: string;
  readonly actor: Actor;
  readonly time: string;
  /** The start of the text, where the event set one. */
  readonly text?: string;
  /** The fields that a revision touched. */
  readonly fields?: string[];
  /** It lost a race with a change from another home. */
  readonly lost?: true;
}

export interface History {
  readonly id: string;
  /** What happened to this memory, the latest first. */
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
  summary: "Show how a memory changed, what it replaced and what replaced it",
  fields: { id: recordId(), limit: limit(LIMITS.history), cursor: phrase("From the page before") },
  readOnly: true,
  run: (context, input): Promise<History> =>
    context.read(async (snapshot) => {
      const memory = await findMemory(context, snapshot, input.id);
      const events = parseHistory(await snapshot.eventsOf(memory.id)) as LogEvent<MemoryChange>[];
      const [end] =
        input.cursor === undefined ? [events.length] : decodeCursor("history", input.cursor, "cursor");
      const entries = events.slice(0, end).map((event, index) => entryOf(memory, event, index + 1));
      const items = fitPage(entries.toReversed(), input.limit ?? LIMITS.history.usual, LIMITS.pageBytes / 2);
      const left = entries.length - items.length;

      const [later, earlier] = [
        await successors(context, snapshot, memory),
        await predecessors(context, snapshot, memory),
      ];
      const lineage = [];
      for (const relative of [
        ...later.slice(0, MOST_RELATIVES).toReversed(),
        memory,
        ...earlier.slice(0, MOST_RELATIVES),
      ]) {
        lineage.push(await summarise(snapshot, relative));
      }
      return defined({
        id: memory.id,
        items,
        cursor: left > 0 ? encodeCursor("history", [left]) : undefined,
        lineage,
        lineageContinues: Math.max(later.length, earlier.length) > MOST_RELATIVES,
      });
    }),
});

function entryOf(memory: Memory, event: LogEvent<MemoryChange>, version: number): HistoryEntry {
  const { type, payload, actor, time } = event;
  const revision = type === "memory.revised" && !memory.purged ? payload : undefined;
  const text = type === "memory.created" && !memory.purged ? payload.content.text : revision?.set.text;
  return defined({
    version,
    event: type,
    actor,
    time,
    text: text && clip(text, LIMITS.summaryLength),
    fields: revision && [...Object.keys(revision.set), ...revision.clear],
    lost: memory.lost?.includes(event.id) || undefined,
  });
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
