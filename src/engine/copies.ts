import { shortId } from "../core/ids.js";
import { textsIn } from "../core/objects.js";
import { canRead } from "../core/visibility.js";
import type { Snapshot } from "../store/port.js";
import { stateOf } from "./find.js";
import type { Context } from "./operation.js";
import { hidesUnreadable } from "./privacy.js";
import { recordTypeNamed } from "./record-types.js";
import { eventsAfter } from "./replay.js";

const MOST_COPIES = 20;

/** Other records that hold one of the texts, in any field, version or status. Only the log knows all of those. */
export async function copiesOf(
  context: Context,
  snapshot: Snapshot,
  record: string,
  given: readonly string[],
): Promise<string[]> {
  const texts = given.map((text) => text.trim()).filter(Boolean);
  const copies = new Set<string>();
  for await (const { event } of texts.length === 0 ? [] : eventsAfter(snapshot, 0)) {
    if (event.record === record) continue;
    if (!textsIn(event.payload).some((held) => texts.some((text) => held.includes(text)))) continue;
    if (hidesUnreadable(context) && !(await isVisible(context, snapshot, String(event.record)))) continue;
    copies.add(
      `${await nameOf(snapshot, String(event.record), String(event.type))}, which has or had the same text`,
    );
    if (copies.size === MOST_COPIES) return [...copies, "perhaps more records"];
  }
  return [...copies];
}

async function isVisible({ principal }: Context, snapshot: Snapshot, record: string): Promise<boolean> {
  const state = await stateOf(snapshot, record);
  return state !== undefined && canRead(principal, recordTypeNamed(state.type).listing(state).facet.audience);
}

async function nameOf(snapshot: Snapshot, record: string, eventType: string): Promise<string> {
  const state = await stateOf(snapshot, record);
  const named = state && recordTypeNamed(state.type).nameAsCopy?.(state);
  return named ?? (record.includes(":") ? record : `${eventType.split(".")[0]} ${shortId(record)}`);
}
