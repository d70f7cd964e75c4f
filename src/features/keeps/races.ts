import type { Actor } from "../../core/actors.js";
import { type AnyRecord, readableRecord } from "../../engine/find.js";
import type { Merger } from "../../engine/merge-events.js";
import type { Context } from "../../engine/operation.js";
import { eventsAfter, parseHistory } from "../../engine/replay.js";
import type { Snapshot } from "../../store/port.js";
import { memoryType } from "../memory/index.js";

/** Two homes changed one thing without seeing each other. Every home lets the same change win. */
export interface Race {
  /** The record whose history holds the change that lost. */
  readonly id: string;
  readonly type: AnyRecord["type"];
  /** Such as `memory.revised` or `todo.claimed`. A key's value that lost is `memory.created`. */
  readonly event: string;
  readonly actor: Actor;
  /** Whether the change that lost was made in this home. */
  readonly lostHere: boolean;
}

const MOST_RACES = 50;

/** Those that a pull has just decided. The events after `pushed`, up to `before`, had not left this home. */
export async function racesIn(
  context: Context,
  snapshot: Snapshot,
  merger: Merger,
  pushed: number,
  before: number,
): Promise<Race[]> {
  const races = new Map<string, Race>();
  const { origin } = await snapshot.head();
  for (const [id, known] of merger.lostBefore) {
    const record = await readableRecord(context, snapshot, id);
    const lost = record?.lost?.filter((event) => !known.includes(event)) ?? [];
    for (const event of lost.length > 0 ? parseHistory(await snapshot.eventsOf(id)) : [])
      if (lost.includes(event.id) && !event.type.endsWith(".renewed"))
        races.set(event.id, {
          id,
          type: record!.type,
          event: event.type,
          actor: event.actor,
          lostHere: event.origin === origin,
        });
  }

  for await (const { sequence, event } of eventsAfter(snapshot, pushed)) {
    if (sequence > before || races.size >= MOST_RACES) break;
    const memory =
      event.type === "memory.created"
        ? await readableRecord(context, snapshot, String(event.record))
        : undefined;
    const slot = memory?.type === "memory" ? memoryType.listing(memory).slot : undefined;
    if (!memory || !slot) continue;
    const isNew = async (id: string): Promise<boolean> => (await snapshot.eventsOf(id))[0]!.sequence > before;
    const { before: earlier, after: later } = await snapshot.neighbours(slot);
    const losers = [
      earlier && (await isNew(earlier.state.id)) && (earlier.state as AnyRecord),
      later && (await isNew(later.state.id)) && memory,
    ];
    for (const loser of losers)
      if (loser)
        races.set(loser.id, {
          id: loser.id,
          type: "memory",
          event: "memory.created",
          actor: loser.owner,
          lostHere: loser === memory && event.origin === origin,
        });
  }
  return [...races.values()].slice(0, MOST_RACES);
}
