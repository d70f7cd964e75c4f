import { DAY_MS, isDue } from "../../core/time.js";
import { LINK_WEIGHTS } from "../../core/usage.js";
import type { Context } from "../../engine/operation.js";
import type { Match } from "../../search/search.js";
import type { Corpus } from "../../search/search-index.js";
import type { Snapshot } from "../../store/port.js";
import { type Memory, neighboursOf, type Recallable } from "../memory/index.js";

// What a recall gives besides its matches. It only ever comes after them, so use cannot change their order.

export const LINKED = "linked to a match";
export const DUE = "due date reached";

export interface Extra {
  readonly memory: Memory;
  readonly why: string;
  /** Worth its tokens also when matches fill the limit. */
  readonly strong: boolean;
}

const BEST = { most: 4, shareOfFirst: 0.5 };
const MOST_LINKED = 3;
const MOST_DUE = 2;

/** The hits that the query was really about: those count as used, and are spread from. */
export function bestOf(matches: readonly Match<Recallable>[]): Memory[] {
  return matches
    .slice(0, BEST.most)
    .filter(({ memory, score }) => memory.type === "memory" && score >= matches[0]!.score * BEST.shareOfFirst)
    .map(({ memory }) => memory as Memory);
}

export async function beyondMatches(
  context: Context,
  snapshot: Snapshot,
  corpus: Corpus,
  matches: readonly Match<Recallable>[],
): Promise<Extra[]> {
  const { principal: reader, now } = context;
  const shown = new Set(matches.map(({ memory }) => memory.id));
  const linked = (await neighboursOf(context, snapshot, corpus, bestOf(matches), LINK_WEIGHTS.followed))
    .filter(({ memory }) => !shown.has(memory.id) && memory.content.kind !== "turn")
    .slice(0, MOST_LINKED)
    .map(({ memory, weight }) => ({ memory, why: LINKED, strong: weight >= LINK_WEIGHTS.strong }));
  for (const { memory } of linked) shown.add(memory.id);

  // A date may have begun here a day before it has in UTC.
  const query = { reader, types: ["memory"], statuses: ["current"], dueBy: now.getTime() + DAY_MS };
  const due = (await snapshot.records(query, MOST_DUE * 10))
    .filter(
      ({ number, state }) =>
        corpus.lengths[number] && !shown.has(state.id) && isDue((state as Memory).content.due!, now),
    )
    .slice(0, MOST_DUE)
    .map(({ state }) => ({ memory: state as Memory, why: DUE, strong: false }));
  return [...linked, ...due];
}
