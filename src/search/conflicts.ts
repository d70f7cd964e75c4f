import { shortId } from "../core/ids.js";
import { isStatement, type Kind, PATTERN_KINDS } from "../core/kinds.js";
import { personTerms } from "./analyze.js";
import { disagree } from "./disagree.js";
import { byLatest, type Rankable } from "./rankable.js";
import { missingFrom, type Statement, statementOf } from "./statement.js";

export const LONGEST_STATEMENT = 600;
export const MOST_CONFLICTS = 3;

const openings = new WeakMap<Rankable, Statement>();

/** What a memory says, as far as a statement may be long. Several steps of a recall ask, and it is read once. */
export function openingOf(memory: Rankable): Statement {
  let statement = openings.get(memory);
  if (!statement)
    openings.set(memory, (statement = statementOf(memory.content.text.slice(0, LONGEST_STATEMENT))));
  return statement;
}

/** Finds which of some memories seem to disagree with each other. Each question costs one pass over them. */
export class Conflicts<Item extends Rankable> {
  readonly #entries = new Map<string, { memory: Item; statement: Statement }>();

  constructor(memories: readonly Item[]) {
    for (const memory of memories) {
      const { kind, text } = memory.content;
      if (isStatement(kind) && text.length <= LONGEST_STATEMENT)
        this.#entries.set(memory.id, { memory, statement: openingOf(memory) });
    }
  }

  /** The latest few. */
  of({ id, content }: Rankable): Item[] {
    const mine = this.#entries.get(id);
    const conflicting = [];
    for (const { memory, statement } of mine ? this.#entries.values() : []) {
      if (memory.id !== id && disagree(mine!.statement, statement) && mayDisagree(content, memory.content))
        conflicting.push(memory);
    }
    return conflicting.toSorted(byLatest).slice(0, MOST_CONFLICTS);
  }

  /** Whether `asked` has a word that `memory` has and `conflict` lacks. */
  singlesOut(asked: Statement, memory: Rankable, conflict: Rankable): boolean {
    const [mine, theirs] = [this.#entries.get(memory.id)!, this.#entries.get(conflict.id)!];
    return missingFrom(theirs.statement, mine.statement.words).some((word) => asked.meaning.has(word.text));
  }
}

type Subject = Partial<Pick<Rankable["content"], "key" | "kind" | "persona" | "people">>;

/**
 * Two keys are two subjects, and one key in two scopes is a deliberate override. What holds for one person
 * or persona says nothing of another.
 */
export function mayDisagree(a: Subject, b: Subject): boolean {
  if (a.key !== undefined && b.key !== undefined) return false;
  if (a.persona && b.persona && a.persona !== b.persona && PATTERN_KINDS.includes(b.kind as Kind))
    return false;
  const [mine, theirs] = [a, b].map(({ people = [] }) => people.flatMap(personTerms));
  return mine!.length === 0 || theirs!.length === 0 || mine!.some((name) => theirs!.includes(name));
}

export function describeConflicts(memory: Rankable, conflicting: readonly Rankable[]): string[] {
  return conflicting.map(
    (conflict) =>
      `may conflict with the ${byLatest(conflict, memory) < 0 ? "later" : "earlier"} ${shortId(conflict.id)}`,
  );
}
