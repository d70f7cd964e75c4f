import { digest } from "../../../core/digest.js";
import type { Slot } from "../../../core/records.js";
import { normalized } from "../../../core/text.js";
import type { Owned, Placement } from "../../../core/visibility.js";
import { timelineOf } from "../../../search/rankable.js";
import { type Memory, readersOf } from "./memory.js";

// Keys and repeated texts are compared within one project and one audience. A write can therefore
// neither retire nor reveal a memory that its own readers cannot see.

type Scoped = Owned & { readonly placement: Placement };

function scopeOf(memory: Scoped): unknown {
  return [memory.placement.project ?? null, readersOf(memory)];
}

export function keyDigestOf(key: string | undefined): string | undefined {
  return key === undefined ? undefined : digest(key.normalize("NFC").toLowerCase());
}

/** The memory's place among the values of its key. */
export function slotOf(memory: Memory): Slot | undefined {
  const key = memory.purged?.keyDigest ?? keyDigestOf(memory.content.key);
  // Replaced by something said before it, it was never the value, and must not retire its replacement.
  const neverTrue = memory.replacement !== undefined && memory.replacement.at < memory.content.at;
  // Once its import is undone, the value that it retired holds again.
  if (key === undefined || neverTrue || memory.withdrawn) return undefined;
  return { name: digest([scopeOf(memory), key]), position: timelineOf(memory) };
}

/** A place after every value of a key. */
export function endOfSlot(scope: Scoped, key: string): Slot {
  return { name: digest([scopeOf(scope), keyDigestOf(key)]), position: "~" };
}

export function textDigestOf(memory: Scoped, text: string): string {
  return digest([scopeOf(memory), normalized(text.trim().replaceAll("\r\n", "\n"))]);
}
