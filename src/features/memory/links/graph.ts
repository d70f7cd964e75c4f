import { LINK_WEIGHTS, weightAt } from "../../../core/usage.js";
import type { Context } from "../../../engine/operation.js";
import { LINK_MARK, linkTerm } from "../../../search/analyze.js";
import type { Corpus } from "../../../search/search-index.js";
import type { Snapshot } from "../../../store/port.js";
import type { Memory } from "../rules/memory.js";
import { usageOf } from "./usage.js";

export interface LinkedMemory {
  readonly memory: Memory;
  readonly weight: number;
  /** Somebody linked the two. Otherwise they were recalled together. */
  readonly explicit: boolean;
}

/**
 * The memories one hop from any of `from`, the strongest first. Only those in `corpus` count, so
 * what is hidden, forgotten, superseded or filtered out is never reached.
 */
export async function neighboursOf(
  context: Context,
  snapshot: Snapshot,
  corpus: Corpus,
  from: readonly Memory[],
  least = 0,
): Promise<LinkedMemory[]> {
  const usage = await usageOf(
    context,
    snapshot,
    from.map(({ id }) => id),
  );
  const hasLinks = await corpus.hasTermsFrom(LINK_MARK);
  const found = new Map<string, LinkedMemory>();
  for (const memory of from) {
    // A link is kept on one of its two memories, and found from the other through the index.
    const pointing = hasLinks
      ? await snapshot.documents([...(await corpus.postings(linkTerm(memory.id))).documents])
      : [];
    const edges = [
      ...(memory.links ?? []).map(({ id, at }) => ({
        id,
        at: Date.parse(at),
        weight: LINK_WEIGHTS.explicit,
      })),
      ...pointing.map(({ state }) => {
        const { at } = (state as Memory).links!.find(({ id }) => id === memory.id)!;
        return { id: state.id, at: Date.parse(at), weight: LINK_WEIGHTS.explicit };
      }),
      ...Object.entries(usage.get(memory.id)?.with ?? {}).map(([id, association]) => {
        return { id, at: association[1], weight: weightAt(association, context.now.getTime()) };
      }),
    ];
    for (const { id, at, weight } of edges) {
      if (weight < least || weight <= (found.get(id)?.weight ?? 0)) continue;
      const record = await snapshot.record(id);
      const other =
        record?.state.type === "memory" && corpus.lengths[record.number]
          ? (record.state as Memory)
          : undefined;
      if (
        other &&
        [memory, other].every(({ unlinkedAt }) => unlinkedAt === undefined || Date.parse(unlinkedAt) < at)
      )
        found.set(id, { memory: other, weight, explicit: weight === LINK_WEIGHTS.explicit });
    }
  }
  return [...found.values()].toSorted((a, b) => b.weight - a.weight);
}
