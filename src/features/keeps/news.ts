import { type Actor, isTeammate } from "../../core/actors.js";
import { bylineOf } from "../../core/edits.js";
import { isStatement } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import type { RecordState } from "../../core/records.js";
import { clip, oneLine } from "../../core/text.js";
import { readableRecord, stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { eventsAfter } from "../../engine/replay.js";
import type { Snapshot } from "../../store/port.js";
import { type Memory, slotOf, statusOf } from "../memory/index.js";
import type { LoggedPage } from "../pages/index.js";
import type { Work } from "../work/index.js";

/** A record or a page, as a sync names it. */
export interface SyncMention {
  readonly id: string;
  readonly type: string;
  /** The start of its text, or a page's name. */
  readonly text: string;
  readonly by?: Actor;
  /** It is a human's pin, and an agent's proposal to change it is open. */
  readonly proposed?: true;
}

export interface Retired extends SyncMention {
  /** `withdrawn`: its owner no longer shares it. */
  readonly how: "superseded" | "forgotten" | "purged" | "withdrawn";
}

/** Each list has the first hundred. */
export interface News {
  /** What is new or changed here. */
  readonly arrived: SyncMention[];
  /** Memories that this home had, and that are no longer current. */
  readonly retired: Retired[];
}

const LONGEST_TEXT = 200;
const RETIRING = /^memory\.(?:superseded|forgotten|purged|moved|withdrawn|settled)$/;
const SILENT = /\.(?:renewed|linked|unlinked|reconfirmed|read)$/;

export function mentionOf(record: RecordState): SyncMention {
  const { id, type } = record;
  if (type === "page") return { id, type, text: (record as LoggedPage).name };
  const [text, by] =
    type === "memory"
      ? [(record as Memory).content.text, bylineOf(record as Memory, "text").author]
      : [(record as Work).title, (record as Work).owner];
  return {
    id,
    type,
    text: clip(oneLine(clip(text, 4 * LONGEST_TEXT)), LONGEST_TEXT),
    by,
    ...((record as Memory).proposals && { proposed: true as const }),
  };
}

/** What the events after `before` brought, as far as the actor may read it. */
export async function newsSince(context: Context, snapshot: Snapshot, before: number): Promise<News> {
  const [arrived, retired] = [new Map<string, SyncMention>(), new Map<string, Retired>()];
  const made = new Set<string>();
  const retire = async (id: string, by: Actor, shared: boolean): Promise<boolean> => {
    const memory = (await readableRecord(context, snapshot, id)) as Memory | undefined;
    // What its owner took back is named without its text, and only if the keep was a team's.
    const how = memory ? statusOf(memory) : shared && (await stateOf(snapshot, id)) && "withdrawn";
    if (!how || how === "current") return false;
    if (!made.has(id) && retired.size < LIMITS.listItems)
      retired.set(id, { id, type: "memory", text: memory ? mentionOf(memory).text : "", by, how });
    return true;
  };

  for await (const { event } of eventsAfter(snapshot, before)) {
    const [id, type, actor] = [String(event.record), String(event.type), event.actor as Actor];
    const { content, set, placement } = (event.payload ?? {}) as Partial<Memory> & { set?: { key?: string } };
    if (type === "memory.created") made.add(id);
    const isWithdrawal = placement?.visibility === "private" && isTeammate(actor.id);
    if (RETIRING.test(type) && (await retire(id, actor, isWithdrawal))) continue;
    if ((content ?? set)?.key !== undefined) {
      const earlier = await valueBefore(snapshot, id);
      if (earlier && (await snapshot.eventsOf(earlier.id))[0]!.sequence <= before)
        await retire(earlier.id, actor, false);
    }
    if (arrived.size >= LIMITS.listItems || arrived.has(id) || SILENT.test(type)) continue;
    const record = id.startsWith("page:")
      ? await stateOf(snapshot, id)
      : await readableRecord(context, snapshot, id);
    if (record && isWorthNaming(record)) arrived.set(id, mentionOf(record));
  }
  return { arrived: [...arrived.values()], retired: [...retired.values()] };
}

/** The value of its key that a memory has retired. */
async function valueBefore(snapshot: Snapshot, id: string): Promise<Memory | undefined> {
  const memory = await stateOf<Memory>(snapshot, id);
  const slot = memory?.type === "memory" && isWorthNaming(memory, true) ? slotOf(memory) : undefined;
  const earlier = slot && ((await snapshot.neighbours(slot)).before?.state as Memory | undefined);
  return earlier?.nextValue?.id === id && !earlier.replacement && !earlier.forgotten && !earlier.purged
    ? earlier
    : undefined;
}

/** What was recorded by itself would bury what someone chose to say. */
export function isWorthNaming(record: RecordState, alsoRetired = false): boolean {
  if (record.type !== "memory") return (record as Work).status !== "purged";
  const memory = record as Memory;
  return isStatement(memory.content.kind) && (alsoRetired || statusOf(memory) === "current");
}
