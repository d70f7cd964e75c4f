import { disagree, MODALS } from "./disagree.js";
import { isNumber, missingFrom, type Statement, sharedMeaning } from "./statement.js";

export type Relation = "duplicate" | "conflict" | "related";

const QUALIFIERS = new Set([...MODALS, "only", "except", "unless", "if", "sometim"]);

/**
 * How two statements stand to each other. It only ever advises: a conflict is a suspicion to show,
 * and no verdict drops or retires anything.
 */
export function compare(a: Statement, b: Statement): Relation | undefined {
  const shared = sharedMeaning(a, b);
  if (shared === 0) return undefined;
  if (disagree(a, b)) return "conflict";
  const smaller = Math.min(a.meaning.size, b.meaning.size);
  const likeness = shared / (a.meaning.size + b.meaning.size - shared);
  if (shared === smaller && likeness >= 0.75 && a.negations === b.negations) {
    const added = [...missingFrom(a, b.words), ...missingFrom(b, a.words)];
    if (!added.some((word) => isNumber(word) || QUALIFIERS.has(word.text)) && sameNumbers(a, b))
      return "duplicate";
  }
  return likeness >= 0.2 || (shared >= 3 && shared >= smaller / 2) ? "related" : undefined;
}

/** In the same order too: "from 1 to 2" is not "from 2 to 1". */
function sameNumbers(a: Statement, b: Statement): boolean {
  const [inA, inB] = [a, b].map(({ words }) =>
    words
      .filter(isNumber)
      .map(({ text }) => text)
      .join(" "),
  );
  return inA === inB;
}
