import { compare, type Relation } from "./compare.js";
import { gatherClues, queryTerms } from "./query.js";
import { mayDisagree } from "./rivals.js";
import { bestDocuments } from "./score.js";
import { type Shelf, withMemories } from "./search.js";
import { statementOf } from "./statement.js";

export interface Likeness {
  readonly id: string;
  readonly relation: Relation;
}

const CANDIDATES = 16;
const MOST_ADVICE = 5;
/** A copy of a long text is found by its opening as well as by all of it. */
const MOST_TERMS = 64;
const URGENCY: readonly Relation[] = ["conflict", "duplicate", "related"];

/** The memories that the writer of `said` should know of, the most urgent first. */
export async function advise(
  shelf: Shelf,
  said: { readonly text: string; readonly key?: string },
): Promise<Likeness[]> {
  const clues = await gatherClues(shelf.corpus, queryTerms(said.text).slice(0, MOST_TERMS), false);
  const candidates = await withMemories(shelf, bestDocuments(shelf.corpus, clues, [], CANDIDATES).best);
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
