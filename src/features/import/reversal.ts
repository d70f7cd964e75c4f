import type { Change, LogEvent } from "../../core/events.js";
import { sameJson } from "../../core/objects.js";
import { advance, type RecordState, type RecordType } from "../../core/records.js";
import type { Aspects } from "./aspects.js";
import { REVERSERS } from "./reversers.js";

export interface Reversal {
  readonly changes: Change[];
  /** Something that those events did stays, since it was changed again or cannot be taken back. */
  readonly isPartial: boolean;
}

/**
 * The changes that take back what some events of a record's history did. What other events have changed since
 * stays as they left it. An undo reverses an import's events, and a redo the undo's.
 */
export function reversalOf(
  type: RecordType,
  stored: readonly LogEvent[],
  isReversed: (event: LogEvent) => boolean,
  spared: readonly string[] = [],
): Reversal {
  const reverser = REVERSERS[type.name];
  if (!reverser) return { changes: [], isPartial: true };
  const aspectsOf = (state: RecordState | undefined): Aspects => (state ? reverser.aspects(state) : {});
  const steps: [aspect: string, before: unknown, after: unknown][] = [];
  let state: RecordState | undefined;
  for (const event of type.packing?.unpacked(stored) ?? stored) {
    const previous = state;
    state = advance(type, state, event);
    if (!isReversed(event)) continue;
    const [before, after] = [aspectsOf(previous), aspectsOf(state)];
    for (const name of Object.keys({ ...before, ...after }))
      if (!sameJson(before[name], after[name])) steps.push([name, before[name], after[name]]);
  }

  const now = aspectsOf(state);
  const wanted = { ...now };
  const original = new Map<string, unknown>();
  for (const [name, before, after] of steps.toReversed()) {
    if (sameJson(wanted[name], after) && !spared.includes(name)) wanted[name] = before;
    original.set(name, before);
  }
  const differing = Object.keys(wanted).filter((name) => !sameJson(wanted[name], now[name]));
  return {
    changes: differing.length > 0 ? reverser.changes(state!, wanted, differing) : [],
    isPartial: [...original].some(([name, value]) => !sameJson(wanted[name], value)),
  };
}
