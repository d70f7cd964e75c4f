import { holds } from "./holds.js";
import type { Clue } from "./query.js";
import type { CorpusShape } from "./search-index.js";
import { asking } from "./traits.js";
import { WEIGHTS } from "./weights.js";
import { isRare, worthOfAll } from "./words.js";

/** How a model's similarities are to be read. */
export interface Scale {
  /** Unrelated texts reach this. */
  readonly floor: number;
  /** This far above the crowd, a text is clearly close. Absent: as far as the closest is. */
  readonly span?: number;
}

export interface Closeness extends Scale {
  /** The cosine of each of the nearest documents. */
  readonly similarities: ReadonlyMap<number, number>;
}

/** How many documents a search by meaning asks for. */
export const NEAREST = 300;
/** Closeness counts from that of the document in this place. */
const CROWD = 60;

/** From 0 to 1. The less a part of a thread says alone, the more of its sense lies around it. */
export function selfReliance(length: number): number {
  const relative = length / WEIGHTS.selfSufficient;
  return 1 - 1 / (1 + relative * relative);
}

/** In the units of the scores by words. */
export function meaningScores(
  corpus: CorpusShape,
  clues: readonly Clue[],
  closeness: Closeness,
): Map<number, number> {
  const similarities = inContext(corpus, closeness.similarities);
  const ranked = Float64Array.from(similarities.values()).toSorted().toReversed();
  const crowd = Math.max(
    closeness.floor,
    ranked[CROWD] ?? (closeness.span ? 0 : (ranked[Math.max(1, ranked.length >> 1)] ?? 0)),
  );
  const unit = (WEIGHTS.meaning * (worthOfAll(corpus, clues) || 1)) / (closeness.span ?? ranked[0]! - crowd);

  const scores = new Map<number, number>();
  for (const [document, similarity] of similarities) {
    const doubt = corpus.threads[document]
      ? WEIGHTS.meaningOfRemarks * (1 - selfReliance(corpus.lengths[document]!))
      : 0;
    if (similarity > crowd && unit > 0) scores.set(document, unit * (similarity - crowd) * (1 - doubt));
  }
  // A model cannot tell one ticket number from the next, so what holds it counts as close as any.
  const closest = Math.max(0, ...scores.values());
  for (const document of closest > 0 ? singledOut(clues) : []) scores.set(document, closest);
  return scores;
}

/** Those that hold a rare identifier or name of the query, or a rare word and all the others too. */
function singledOut(clues: readonly Clue[]): number[] {
  return clues
    .filter(isRare)
    .flatMap(({ exact, term }) =>
      [...exact.documents].filter(
        (document) => term.literal !== undefined || clues.every((clue) => holds(clue.exact, document)),
      ),
    );
}

/** Mixes in the closeness of what comes just before and after. Those that are not among the nearest count as the last of them. */
function inContext(
  { lengths, traits, previous, next }: CorpusShape,
  nearest: ReadonlyMap<number, number>,
): Map<number, number> {
  const last = Math.min(...nearest.values());
  const of = (document: number): number => nearest.get(document) ?? last;
  const mixed = new Map<number, number>();
  for (const near of nearest.keys()) {
    for (const document of [near, previous[near]!, next[near]!]) {
      if (!document || mixed.has(document)) continue;
      const [before, after] = [previous[document]!, next[document]!];
      const share = WEIGHTS.meaningAround * (1 - selfReliance(lengths[document]!));
      const [fromBefore, fromAfter] = [
        before ? share * (1 + 2 * asking(traits[before]!)) : 0,
        after ? share / 2 : 0,
      ];
      mixed.set(
        document,
        (of(document) + fromBefore * of(before) + fromAfter * of(after)) / (1 + fromBefore + fromAfter),
      );
    }
  }
  return mixed;
}
