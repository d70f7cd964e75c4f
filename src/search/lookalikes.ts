import { checksum } from "../core/digest.js";
import { compare } from "./compare.js";
import { statementOf } from "./statement.js";

export interface ComparedText {
  readonly text: string;
  /** Texts are compared only within one of these. */
  readonly scope: string;
}

export interface Lookalikes {
  /** The places of texts that say the same, and of texts that seem to disagree, each group in ascending order. */
  readonly duplicates: number[][];
  readonly conflicts: number[][];
}

/** A longer text is only found as a copy, word for word. */
const LONGEST_COMPARED = 600;
/** A text meets this many earlier ones under each of its keys, and is compared with the most alike of them. */
const NEAREST = { kept: 6, compared: 3 };
const RAREST = 3;

/**
 * Finds duplicates and conflicts in time proportional to the number of texts: each is compared only with
 * a few that share its rarest words. `mayPair` can rule a pair out.
 */
export function findLookalikes(
  texts: readonly ComparedText[],
  mayPair: (a: number, b: number, relation: "duplicate" | "conflict") => boolean,
  progress: (done: number) => void = () => {},
): Lookalikes {
  const { meanings, spellings, holders } = readAll(texts);
  const groups = { duplicate: new Groups(), conflict: new Groups() };
  const [copies, buckets] = [new Map<string, number>(), new Map<string, number[]>()];
  for (const [index, { text }] of texts.entries()) {
    progress(index);
    const meaning = meanings[index]!;
    const copy = copies.get(spellings[index]!);
    if (
      copy !== undefined &&
      wordingOf(texts[copy]!.text) === wordingOf(text) &&
      mayPair(copy, index, "duplicate")
    ) {
      groups.duplicate.join(copy, index);
      continue;
    }
    copies.set(spellings[index]!, index);
    if (text.length > LONGEST_COMPARED) continue;

    const candidates = new Set<number>();
    for (const key of keysOf(meaning, holders)) {
      const bucket = buckets.get(key) ?? [];
      for (const other of bucket) candidates.add(other);
      buckets.set(key, [...bucket.slice(1 - NEAREST.kept), index]);
    }
    const nearest = [...candidates]
      .map((other) => ({ other, likeness: likenessOf(meaning, meanings[other]!) }))
      .filter(({ likeness }) => likeness > 0)
      .toSorted((a, b) => b.likeness - a.likeness)
      .slice(0, NEAREST.compared);
    const statement = nearest.length > 0 ? statementOf(text) : undefined;
    for (const { other } of nearest) {
      const relation = compare(statement!, statementOf(texts[other]!.text));
      if (relation && relation !== "related" && mayPair(other, index, relation))
        groups[relation].join(other, index);
    }
  }
  return { duplicates: groups.duplicate.all(), conflicts: groups.conflict.all() };
}

/** Words become numbers, a scope's own, because statements would not all fit in memory. */
function readAll(texts: readonly ComparedText[]): {
  meanings: Int32Array[];
  spellings: string[];
  holders: number[];
} {
  const [scopes, holders] = [new Map<string, Map<string, number>>(), [] as number[]];
  const [meanings, spellings] = [[] as Int32Array[], [] as string[]];
  for (const { text, scope } of texts) {
    const numbers = scopes.get(scope) ?? scopes.set(scope, new Map()).get(scope)!;
    const statement = statementOf(text);
    const meaning = Int32Array.from(text.length > LONGEST_COMPARED ? [] : statement.meaning, (word) => {
      const number = numbers.get(word) ?? numbers.set(word, holders.length).get(word)!;
      holders[number] = (holders[number] ?? 0) + 1;
      return number;
    });
    meanings.push(meaning.toSorted());
    spellings.push(`${checksum(wordingOf(text, statement))} ${scope}`);
  }
  return { meanings, spellings, holders };
}

/** Without case, spacing and the marks that change no claim. */
function wordingOf(text: string, { words } = statementOf(text)): string {
  return words.length > 0 ? words.map((word) => word.text).join(" ") : text;
}

/** Two that differ in one of their rarest shared words still have a pair of the others in common. */
function keysOf(meaning: Int32Array, holders: readonly number[]): string[] {
  const rarest = [...meaning]
    .filter((word) => holders[word]! > 1)
    .toSorted((a, b) => holders[a]! - holders[b]! || a - b);
  const few = rarest.slice(0, RAREST);
  return few.flatMap((word, index) => [
    String(word),
    ...few.slice(index + 1).map((other) => `${word} ${other}`),
  ]);
}

/** Zero unless they share half of the shorter one's words. */
function likenessOf(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const order = a[i]! - b[j]!;
    if (order === 0) shared += 1;
    if (order <= 0) i += 1;
    if (order >= 0) j += 1;
  }
  return shared * 2 < Math.min(a.length, b.length) ? 0 : shared / (a.length + b.length - shared);
}

class Groups {
  readonly #groups = new Map<number, number[]>();

  join(a: number, b: number): void {
    const [small, large] = [a, b]
      .map((one) => this.#groups.get(one) ?? [one])
      .toSorted((x, y) => x.length - y.length) as [number[], number[]];
    if (small === large) return;
    this.#groups.set(large[0]!, large);
    for (const member of small) {
      large.push(member);
      this.#groups.set(member, large);
    }
  }

  all(): number[][] {
    return [...new Set(this.#groups.values())].map((group) => group.toSorted((a, b) => a - b));
  }
}
