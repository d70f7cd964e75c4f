import type { LogEvent } from "../../../core/events.js";
import { erasedWordsOf, holdsErasedWords, isMarked, marksOf } from "./erased-words.js";
import { linesOf } from "./markdown.js";
import type { Erased, LoggedPage } from "./page.js";

// Other checkouts still have the file of a purged page. To know its lines again, the purge keeps a few bits
// of each: enough to tell it from a new line, and far too few to get a key or a sentence back.

/** One in this many lines that were never in the page is taken for an erased one. */
const ODDS = 4096;
/** The latest are kept. No page within the limits has that many at once, unless they are very short. */
const MOST_LINES = 50_000;

/** `fresh` versions are what `project on` wrote, and would write again. */
export function erasedOf(record: string, versions: Iterable<{ text: string; fresh?: boolean }>): Erased {
  const [written, generated] = [new Set<string>(), new Set<string>()];
  for (const { text, fresh } of versions)
    for (const line of linesOf(text)) (fresh ? generated : written).add(line.trim());
  const lines = [...written].filter((line) => saysSomething(line) && !generated.has(line)).slice(-MOST_LINES);
  return { ...marksOf(record, lines, ODDS), ...erasedWordsOf(record, lines, [...generated]) };
}

/**
 * The numbers of the lines of `text` that these purges erased, and that the page has not had again since.
 * Those that were edited count too, unless only the `same` are wanted.
 */
export function erasedLines(
  purges: readonly LoggedPage[],
  text: string,
  current: string | undefined,
  only?: "same",
): number[] {
  const kept = new Set(linesOf(current ?? "").map((line) => line.trim()));
  const lines = linesOf(text).map((line) => line.trim());
  const tests = purges.flatMap(({ id, erased }): ((line: string, next: string) => boolean)[] => {
    if (!erased) return [];
    return [isMarked(id, erased), ...(only ? [] : [holdsErasedWords(id, erased, [...kept])])];
  });
  const found = lines.flatMap((line, index) =>
    saysSomething(line) && !kept.has(line) && tests.some((test) => test(line, lines[index + 1] ?? ""))
      ? [index + 1]
      : [],
  );
  // A page that is started anew usually gets its old title.
  const isNew = current === undefined && lines[0]!.startsWith("# ") && lines.slice(1).some(saysSomething);
  return isNew && found.at(-1) === 1 ? [] : found;
}

/** Whether `text` has a line of its own, which neither a purge erased nor the page has now. */
export function hasOwnLines(
  purges: readonly LoggedPage[],
  text: string,
  current: string | undefined,
): boolean {
  const kept = new Set(linesOf(current ?? "").map((line) => line.trim()));
  const others = linesOf(text).filter((line) => saysSomething(line) && !kept.has(line.trim()));
  return others.length > erasedLines(purges, text, current, "same").length;
}

/** For those who never had the page: they have no file to know again, and could check guesses at its lines. */
export function withoutErased(event: LogEvent): LogEvent {
  if (event.payload === null) return event;
  const { erased: _, ...payload } = event.payload as { erased?: Erased };
  return { ...event, payload };
}

function saysSomething(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line);
}
