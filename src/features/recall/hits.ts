import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { clip } from "../../core/text.js";
import { isDue } from "../../core/time.js";
import type { Context } from "../../engine/operation.js";
import type { Found, Match } from "../../search/search.js";
import type { Corpus } from "../../search/search-index.js";
import type { Signals } from "../../search/signals.js";
import type { Snapshot } from "../../store/port.js";
import { anchorsIn, type MemorySummary, type Recallable, summarise } from "../memory/index.js";
import { type AnyWork, summariseWork, type WorkSummary } from "../work/index.js";
import { bestOf, beyondMatches, DUE } from "./beyond-matches.js";

/** Its `text` is the whole text, or the best passage of a long one. */
export type Hit = (MemorySummary | Omit<WorkSummary, "text">) & {
  readonly text: string;
  readonly why: string;
  /** Comparable within one result only. Zero for what is no match itself. */
  readonly score: number;
  /** With `explain`: the parts of the score. */
  readonly signals?: Signals;
  /** The ids of memories that seem to disagree with it. */
  readonly conflicts?: string[];
  /** A file that it was saved with has changed or gone. `why` says which. */
  readonly stale?: true;
};

export interface Recalled {
  readonly hits: Hit[];
  /** How many weaker matches the limit left out. */
  readonly omitted: number;
  /** What is strongly linked to a match, where matches left it no room among the hits. */
  readonly linked?: Hit[];
  /** Semantic recall is on, and could not do its part. */
  readonly warnings?: string[];
}

interface Asked {
  readonly limit: number;
  readonly asOf?: string;
  readonly confident?: boolean;
  readonly reinforce?: boolean;
  readonly explain?: boolean;
  readonly corpus: Corpus;
  /** Those of the working directory. */
  readonly projects: readonly string[];
}

type Shown = Partial<Match<Recallable>> & { readonly memory: Recallable; readonly why: string };

/** Turns matches into hits, adds what is linked or due, and notes their use. */
export async function presentHits(
  context: Context,
  snapshot: Snapshot,
  asked: Asked,
  { matches, total }: Found<Recallable>,
): Promise<Recalled> {
  const present = asked.asOf === undefined;
  const extras =
    present && !asked.confident ? await beyondMatches(context, snapshot, asked.corpus, matches) : [];
  const used = bestOf(matches).map(({ id }) => id);
  if (present && asked.reinforce !== false && used.length > 0 && !context.onlyLooks)
    context.ports.recallNotes.add({ at: context.now.getTime(), ids: used });

  const anchorsOf = anchorsIn(context, asked.projects);
  const hitOf = async ({
    memory,
    why,
    score = 0,
    signals = {},
    conflicting = [],
    passage,
  }: Shown): Promise<Hit> => {
    const { due, text: whole } = memory.content;
    const text = passage?.(LIMITS.passageLength) ?? clip(whole, LIMITS.passageLength);
    const summary =
      "work" in memory
        ? { ...(await summariseWork(snapshot, memory.work as AnyWork, context.now)), text }
        : await summarise(snapshot, memory, text);
    const { stale, remark } = await anchorsOf(memory);
    const reasons = new Set([why, due !== undefined && isDue(due, context.now) && DUE, remark]);
    return defined({
      ...summary,
      why: [...reasons].filter(Boolean).join("; "),
      score: rounded(score),
      signals: asked.explain
        ? Object.fromEntries(Object.entries(signals).map(([name, part]) => [name, rounded(part)]))
        : undefined,
      conflicts: conflicting.length > 0 ? conflicting.map(({ id }) => id) : undefined,
      stale: stale || undefined,
    });
  };
  const [hits, linked] = [[] as Hit[], [] as Hit[]];
  for (const match of matches) hits.push(await hitOf(match));
  for (const extra of extras) {
    if (hits.length < asked.limit) hits.push(await hitOf(extra));
    else if (extra.strong) linked.push(await hitOf(extra));
  }
  return defined({
    hits,
    omitted: total - matches.length,
    linked: linked.length > 0 ? linked : undefined,
  });
}

function rounded(score: number): number {
  return Number(score.toPrecision(4));
}
