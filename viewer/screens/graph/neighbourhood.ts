import type { MemorySummary } from "../../../src/features/memory/present.js";
import { call } from "../../state/api.js";

export interface Tie {
  readonly from: string;
  readonly to: MemorySummary;
  readonly kind: "linked" | "recalled together" | "earlier value" | "later value";
}

export interface Neighbourhood {
  readonly centre: MemorySummary;
  /** Each pair once, those of the centre first. */
  readonly ties: readonly Tie[];
  /** Not every tie within two steps is there. */
  readonly partial: boolean;
}

/** Of the centre's neighbours, whose own links cost a request each; and of ties, past which a picture says nothing. */
const MOST = { followed: 12, ties: 60 };

export async function neighbourhoodOf(id: string, signal: AbortSignal): Promise<Neighbourhood> {
  const { id: whole, lineage } = await call("history", { id, limit: 1 }, { signal });
  const place = lineage.findIndex((memory) => memory.id === whole);
  let partial = false;
  const linksOf = async (from: string): Promise<Tie[]> => {
    const { items, omitted } = await call("links", { id: from }, { signal });
    partial ||= omitted > 0;
    return items.map((to) => ({ from, to, kind: to.explicit ? "linked" : "recalled together" }));
  };
  // It refuses what is no memory, so there is a centre after it.
  const near = await linksOf(whole);
  const far = await Promise.all(near.slice(0, MOST.followed).map(({ to }) => linksOf(to.id)));
  const values = lineage.flatMap((to, index): Tie[] =>
    index === place ? [] : [{ from: whole, to, kind: index < place ? "later value" : "earlier value" }],
  );
  const pairs = Map.groupBy([...near, ...values, ...far.flat()], ({ from, to }) =>
    [from, to.id].toSorted().join(),
  );
  const ties = [...pairs.values()].map(([first]) => first!);
  return {
    centre: lineage[place]!,
    ties: ties.slice(0, MOST.ties),
    partial: partial || near.length > MOST.followed || ties.length > MOST.ties,
  };
}
