import type { Entry } from "../../entry.js";
import type { SourceLine } from "../../files.js";
import { ignored, rowOf, unreadable } from "../../values.js";
import { Directory } from "./directory.js";
import { checkEvent, type Event, recordIdOf, verbOf } from "./events.js";
import { entriesOfRecord } from "./records.js";
import type { Story } from "./story.js";

const FIRST_VERBS = new Set(["created", "given", "sent"]);

/** `lines` are in the order of the log, which neither times nor ids give. */
export function readLog(lines: readonly SourceLine[]): { entries: Entry[]; directory: Directory } {
  // Taken before any check, so that a damaged deletion still holds.
  const deleted = new Set(
    lines
      .map(({ value }) => rowOf(value))
      .flatMap((row) => (row.type === "reply.deleted" ? [row.replyId] : [])),
  );
  const directory = new Directory();
  const stories = new Map<string, Story>();
  const seen = new Set<string>();
  const skipped: Entry[] = [];
  const take = (event: Event): Entry | undefined => {
    const { id, type, place } = event;
    if (seen.has(id)) return ignored(place, "The event is in the file twice.");
    seen.add(id);
    if (type === "reply.deleted") return undefined;
    if (deleted.has(id) || deleted.has(event.targetId ?? id)) return ignored(place, "The reply was deleted.");
    const orphan = unreadable(place, `What this ${type} is about is not made earlier in the log.`);
    if (/^(?:agent|topic)\./.test(type)) return directory.take(event) ? undefined : orphan;
    if (FIRST_VERBS.has(verbOf(event))) {
      const root = stories.get(event.rootId ?? event.replyTo ?? "");
      // Without its root, nothing says who may read a reply.
      if (type === "reply.created" && !root) return orphan;
      stories.set(id, { first: event, later: [], root });
      return undefined;
    }
    const story = stories.get(recordIdOf(event) ?? "");
    story?.later.push(event);
    return story ? undefined : orphan;
  };
  for (const { place, value, problem } of lines) {
    const event = problem ?? checkEvent(value, place);
    const entry = typeof event === "string" ? unreadable(place, event) : take(event);
    if (entry) skipped.push(entry);
  }
  const records = [...stories.values()].flatMap((story) => entriesOfRecord(story, directory));
  return { entries: [...directory.entries(), ...records, ...skipped], directory };
}
