import { compare, type Relation } from "./compare.js";
import { mayDisagree } from "./conflicts.js";
import { gatherClues, type QueryTerm, queryTerms } from "./query.js";
import { bestDocuments } from "./score.js";
import { type SearchSpace, withMemories } from "./search.js";
import type { Corpus } from "./search-index.js";
import { statementOf } from "./statement.js";

export interface Likeness {
  readonly id: string;
  readonly relation: Relation;
}

const CANDIDATES = 16;
const MOST_ADVICE = 5;
/** A copy of a long text is found by its opening as well as by all of it. */
const MOST_TERMS = 64;
/** How many postings are read. What repeats or contradicts a text shares most of its words, so the rarest will do. */
const BUDGET = 20_000;
const FEWEST_TERMS = 3;
const URGENCY: readonly Relation[] = ["conflict", "duplicate", "related"];

/** The memories that the writer of `said` should know of, the most urgent first. */
export async function advise(
  space: SearchSpace,
  said: { readonly text: string; readonly key?: string },
): Promise<Likeness[]> {
  const clues = await gatherClues(
    space.corpus,
    await rarestOf(space.corpus, queryTerms(said.text).slice(0, MOST_TERMS)),
    "nothing",
  );
  const candidates = await withMemories(space, bestDocuments(space.corpus, { clues }, CANDIDATES).best);
  const statement = statementOf(said.text);
  return candidates
    .flatMap(({ memory }): Likeness[] => {
      const relation = compare(statement, statementOf(memory.content.text));
      if (!relation) return [];
      return [
        {
          id: memory.id,
          relation: relation === "conflict" && !mayDisagree(said, memory.content) ? "related" : relation,
        },
      ];
    })
    .toSorted((a, b) => URGENCY.indexOf(a.relation) - URGENCY.indexOf(b.relation))
    .slice(0, MOST_ADVICE);
}

async function rarestOf(corpus: Corpus, terms: readonly QueryTerm[]): Promise<readonly QueryTerm[]> {
  if (corpus.count <= BUDGET) return terms;
  const sized = await Promise.all(
    terms.map(async (term) => ({ term, size: await corpus.estimate(term.text) })),
  );
  const rarest = [];
  let [spent, held] = [0, 0];
  for (const { term, size } of sized.toSorted((a, b) => a.size - b.size)) {
    if (spent + size > BUDGET && held >= FEWEST_TERMS) break;
    rarest.push(term);
    spent += size;
    held += Math.sign(size);
  }
  return rarest;
}
