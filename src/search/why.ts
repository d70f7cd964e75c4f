import { clip } from "../core/text.js";
import { describeConflicts } from "./conflicts.js";
import { holds } from "./holds.js";
import { type Period, periodAt } from "./period.js";
import type { Clue } from "./query.js";
import type { Ranked } from "./rank.js";

const MOST_WORDS_SHOWN = 6;
const LONGEST_WORD_SHOWN = 40;

/** Why a hit was returned, in words for the agent that has to judge it. */
export function explainHit(hit: Ranked, clues: readonly Clue[], periods: readonly Period[]): string {
  const matched = clues.filter(({ exact }) => holds(exact, hit.document));
  const started = clues.filter(
    (clue) => !matched.includes(clue) && holds(clue.loose?.postings, hit.document),
  );
  const words = [...rarestWords(matched), ...started.map(({ loose }) => loose!.shown)];
  const people = matched.filter(({ person }) => holds(person, hit.document)).map(({ term }) => term.word);
  const period = periodAt(periods, Date.parse(hit.memory.content.at));

  const { words: own = 0, meaning = 0, neighbours = 0, thread = 0, verbatim, spokenDate } = hit.signals;
  const reasons = [
    words.length > 0 && `matched ${listed(words)}`,
    verbatim && words.length > 1 && "word for word",
    meaning > own / 2 && !matched.some(({ term }) => term.literal) && "close in meaning",
    people.length > 0 && `involves ${listed(people)}`,
    period && `dated ${period.words}`,
    spokenDate && `speaks of ${periods.map((one) => one.words).join(" or ")}`,
    neighbours + thread > (own + meaning) / 2 &&
      (own + meaning > 0 ? "its thread matches too" : "next to a match in its thread"),
    ...describeConflicts(hit.memory, hit.conflicting),
  ];
  return reasons.filter(Boolean).join("; ");
}

/** An identifier stands for its parts, and a pair of characters for each of them. */
function rarestWords(matched: readonly Clue[]): string[] {
  const larger = matched.filter(({ term }) => term.role === "whole" || term.word.length === 2);
  const isPart = ({ term }: Clue): boolean =>
    larger.some((other) => other.term.word !== term.word && other.term.word.includes(term.word));
  return matched
    .filter((clue) => !isPart(clue))
    .toSorted((a, b) => a.exact.documents.length - b.exact.documents.length)
    .map(({ term }) => term.word);
}

function listed(words: readonly string[]): string {
  const shown = words.slice(0, MOST_WORDS_SHOWN).map((word) => clip(word, LONGEST_WORD_SHOWN));
  return shown.join(", ") + (words.length > shown.length ? ` and ${words.length - shown.length} more` : "");
}
