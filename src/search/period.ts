import type * as Chrono from "chrono-node/en";
import { wordSet } from "../core/english.js";
import { DAY_MS, isBareDate, localDay, momentOfWall, movedTo, offsetAt } from "../core/time.js";
import { type DaySpan, SMALL_HOURS, spanOf, WEEK_MS, WEEKDAY } from "./calendar-span.js";

/** A stretch of time that a query names. */
export interface Period {
  readonly words: string;
  /** The moments at which it starts and ends where the user is. */
  readonly from: number;
  readonly to: number;
  readonly days: DaySpan;
}

// The date parser takes longer to load than a whole recall, so it is asked only when there may be a date.
const DATE_WORDS = wordSet(`
  january february march april may june july august september october november december
  jan feb mar apr jun jul aug sep sept oct nov dec
  monday tuesday wednesday thursday friday saturday sunday
  yesterday today tomorrow ago night week weekend month year days weeks months
`);
let parser: typeof Chrono | undefined;
const LONGEST_DATED_QUERY = 1000;
const LONGEST_DATED_TEXT = 2000;

/** In a conversation, things get told a little after they happen. */
const TOLD_WITHIN = 2 * DAY_MS;

export async function periodsIn(query: string, now: Date): Promise<Period[]> {
  if (query.length > LONGEST_DATED_QUERY || !mayNameDate(query)) return [];
  const { parse } = (parser ??= await import("chrono-node/en"));
  // The parser takes "May" alone for a month only after "in".
  const text = query.replace(/\b(before|after|since|during) May\b/g, "$1 in May");
  const today = Date.parse(localDay(now));
  const period = (words: string, ...days: DaySpan): Period => ({
    words,
    from: momentOfWall(days[0], now),
    to: momentOfWall(days[1], now),
    days,
  });
  return parse(text, { instant: now, timezone: offsetAt(now) })
    .filter((found) => mayNameDate(found.text) && !namesNoPeriod(found, text))
    .map((found) => {
      const [from, to] = spanOf(found, today, true);
      const [, lead = ""] = /\b(before|after|since) (?:in )?$/i.exec(text.slice(0, found.index)) ?? [];
      const words = `${lead} ${found.text}`;
      // What happened just before or after a day is mostly told on that day.
      const isLong = to - from > WEEK_MS;
      if (/before/i.test(lead) && isLong) return period(words, -Infinity, from);
      if (/after/i.test(lead) && isLong) return period(words, to, Infinity);
      if (/since/i.test(lead)) return period(words, from, Infinity);
      return period(found.text, from, to);
    });
}

/** Whether a text that was said at `at` names a time in one of the periods. A vaguer time than the period does not count. */
export async function speaksOf(
  text: string,
  at: number,
  periods: readonly Period[],
  now: Date,
): Promise<boolean> {
  const { parse } = (parser ??= await import("chrono-node/en"));
  // The parser is slow, so it gets only the sentences that may hold a date.
  const dated = text
    .slice(0, LONGEST_DATED_TEXT)
    .split(/(?<=[.!?])\s+|\n/)
    .filter(mayNameDate)
    .join("\n");
  const instant = movedTo(now, isBareDate(at) ? momentOfWall(at + DAY_MS / 2, now) : at);
  return (
    parse(dated, { instant, timezone: offsetAt(instant) })
      .filter((found) => mayNameDate(found.text) && !namesNoPeriod(found, dated))
      // A text may speak of what is to come, so its dates are the nearest and not the last.
      .map((found) => spanOf(found, Date.parse(localDay(instant)), false))
      .some(([start, end]) =>
        periods.some(
          ({ days: [from, to] }) =>
            start < to && end - SMALL_HOURS > from && end - start <= 2 * (to - from + TOLD_WITHIN),
        ),
      )
  );
}

/** A weekday's name may well be in the answer, so it is searched for too. */
export function isRelative({ words }: Period): boolean {
  return /\b(?:ago|last|past|yesterday|today)\b/i.test(words) && !WEEKDAY.test(words);
}

function mayNameDate(text: string): boolean {
  return (
    /\d{4}-\d\d-\d\d/.test(text) ||
    (text.toLowerCase().match(/[a-z]+/g) ?? []).some((word) => DATE_WORDS.has(word))
  );
}

/** "For two weeks" and "a year" say how long, and "mar" or "may" alone is seldom a month. */
function namesNoPeriod({ text, index }: Chrono.ParsedResult, query: string): boolean {
  if (/day|week|month|year/i.test(text)) return !/ago|last|past|this|next|[a-z]day/i.test(text);
  return text.length === 3 && !/(?:in|of) $/i.test(query.slice(0, index));
}

export function periodAt(periods: readonly Period[], time: number): Period | undefined {
  return periods.find(({ from, to, days }) =>
    isBareDate(time) ? time >= days[0] && time < days[1] - SMALL_HOURS : time >= from && time < to,
  );
}

/** Whether a part of a conversation from this time may be telling of one of the periods. */
export function isSoonAfter(periods: readonly Period[], time: number): boolean {
  return periods.some(({ from, to }) => time >= from && time < to + TOLD_WITHIN);
}
