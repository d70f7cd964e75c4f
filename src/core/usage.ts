import { DAY_MS } from "./time.js";

/** Memories that one recall gave. A `weight` of zero parts two of them, and a larger one counts for more. */
export interface Recall {
  readonly at: number;
  readonly ids: readonly string[];
  readonly weight?: number;
}

/** It had this weight at that time. */
export type Association = readonly [weight: number, at: number];

/** How one memory has been used. */
export interface Usage {
  readonly count: number;
  readonly last: number;
  readonly with: Readonly<Record<string, Association>>;
}

export const UNUSED: Usage = { count: 0, last: 0, with: {} };

export const LINK_WEIGHTS = {
  /** One recall together gives 1. From here on, recall follows an association. */
  followed: 1.5,
  reinforced: 2,
  /** From here on, it is offered also when matches fill the limit. */
  strong: 3.5,
  most: 5,
  explicit: 10,
} as const;

const HALF_LIFE_MS = 30 * DAY_MS;
const MOST_ASSOCIATIONS = 12;

export function weightAt([weight, at]: Association, now: number): number {
  return weight * 2 ** (-Math.max(0, now - at) / HALF_LIFE_MS);
}

/** The usage of the memory `id` after some more recalls. Only its strongest associations are kept. */
export function usedAgain(usage: Usage, id: string, recalls: readonly Recall[]): Usage {
  let { count, last } = usage;
  const others = new Map(Object.entries(usage.with));
  for (const { at, ids, weight = 1 } of recalls.filter((recall) => recall.ids.includes(id))) {
    if (weight > 0) [count, last] = [count + 1, Math.max(last, at)];
    for (const other of ids.filter((one) => one !== id)) {
      const known = others.get(other) ?? [0, at];
      const now = Math.max(at, known[1]);
      if (weight === 0) others.delete(other);
      else
        others.set(other, [
          Math.min(LINK_WEIGHTS.most, weightAt(known, now) + weightAt([weight, at], now)),
          now,
        ]);
    }
  }
  const strongest = [...others].toSorted(
    ([, a], [, b]) => weightAt(b, last) - weightAt(a, last) || b[1] - a[1],
  );
  return { count, last, with: Object.fromEntries(strongest.slice(0, MOST_ASSOCIATIONS)) };
}

/** So that many memories' usage can be worked out in one pass over the recalls. */
export function recallsById(recalls: readonly Recall[]): Map<string, Recall[]> {
  const byId = new Map<string, Recall[]>();
  for (const recall of recalls) {
    for (const id of recall.ids) {
      if (byId.has(id)) byId.get(id)!.push(recall);
      else byId.set(id, [recall]);
    }
  }
  return byId;
}
