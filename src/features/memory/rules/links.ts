import type { Principal } from "../../../core/actors.js";
import { invalidField } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { VISIBILITIES } from "../../../core/visibility.js";
import { requireEditor, wrongState } from "./decide.js";
import type { MemoryChange } from "./events.js";
import { type Memory, statusOf } from "./memory.js";

export function requireCurrent(memories: readonly Memory[], action: string, by: Principal): void {
  for (const memory of memories) {
    requireEditor(memory, by);
    if (statusOf(memory) !== "current") throw wrongState(memory, action);
  }
}

/** The link is kept on the one that fewer may read, so that the other shows no sign of it. */
export function decideLink(a: Memory, b: Memory): [holder: Memory, changes: MemoryChange[]] {
  const width = ({ placement }: Memory): number => VISIBILITIES.indexOf(placement.visibility);
  const [holder, other] = width(b) < width(a) ? [b, a] : [a, b];
  return [holder, [{ type: "memory.linked", payload: { other: other.id } }]];
}

export function requireRoomForLink({ id }: Memory, links: number): void {
  if (links < LIMITS.links) return;
  throw invalidField(
    "ids",
    `would give ${shortId(id)} more than ${LIMITS.links} links`,
    "Unlink some first, or use a tag.",
  );
}

export function decideUnlink(memory: Memory, other: string): MemoryChange[] {
  return memory.links?.some(({ id }) => id === other)
    ? [{ type: "memory.unlinked", payload: { other } }]
    : [];
}
