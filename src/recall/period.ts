import type * as Chrono from "chrono-node/en";
import { calendarDay, DAY_MS, zoneOf } from "../core/time.js";
import { wordSet } from "./english.js";

/** A stretch of time that a query names. */
export interface Period {
  readonly words: string;
  readonly from: number;
  readonly to: number;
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
const FAR_FUTURE = new Date(Date.UTC(9999, 0));

/** Things get told a little after they happen, and time zones shift a day. */
const SLACK_BEFORE = DAY_MS / 2;
const SLACK_AFTER = 2 * DAY_MS;

export async function periodsIn(query: string, now: Date): Promise<Period[]> {
  if (query.length > LONGEST_DATED_QUERY || !mayNameDate(query)) return [];
  const { parse } = (parser ??= await import("chrono-node/en"));
  // The parser takes "May" alone for a month only after "in".
  const text = query.replace(/\b(before|after|since|during) May\b/g, "$1 in May");
  return parse(text, { instant: now, timezone: zoneOf(now)?.offset(now.getTime()) })
    .filter((found) => mayNameDate(found.text) && !namesNoPeriod(found, text))
    .map((found) => {
      const [from, to] = spanOf(found, now);
      const [, lead = ""] = /\b(before|after|since) (?:in )?$/i.exec(text.slice(0, found.index)) ?? [];
      const words = `${lead} ${found.text}`;
      // What happened just before or after a day is mostly told on that day.
      const isLong = to - from > 7 * DAY_MS;
      if (/before/i.test(lead) && isLong) return { words, from: -Infinity, to: from + SLACK_AFTER };
      if (/after/i.test(lead) && isLong) return { words, from: to - SLACK_BEFORE, to: Infinity };
      if (/since/i.test(lead)) return { words, from: from - SLACK_BEFORE, to: Infinity };
      return { words: found.text, from: from - SLACK_BEFORE, to: to + SLACK_AFTER };
    });
}

/** Whether a text that was said at `at` names a time in one of the periods. A vaguer time than the period does not count. */
export async function speaksOf(text: string, at: Date, periods: readonly Period[]): Promise<boolean> {
  const { parse } = (parser ??= await import("chrono-node/en"));
  // The parser is slow, so it gets only the sentences that may hold a date.
  const dated = text
    .slice(0, LONGEST_DATED_TEXT)
    .split(/(?<=[.!?])\s+|\n/)
    .filter(mayNameDate)
    .join("\n");
  return (
    parse(dated, at)
      .filter((found) => mayNameDate(found.text) && !namesNoPeriod(found, dated))
      // A text may speak of what is to come, so its dates are the nearest and not the last.
      .map((found) => spanOf(found, /\bpast\b/i.test(found.text) ? at : FAR_FUTURE))
      .some(([start, end]) =>
        periods.some(
          ({ from, to }) =>
            start < to - SLACK_AFTER && end > from + SLACK_BEFORE && end - start <= 2 * (to - from),
        ),
      )
  );
}

/** A weekday's name may well be in the answer, so it is searched for too. */
export function isRelative({ words }: Period): boolean {
  return (
    /\b(?:ago|last|past|yesterday|today)\b/i.test(words) &&
    !/(?:mon|tues|wednes|thurs|fri|satur|sun)day/i.test(words)
  );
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

function spanOf({ text, start, end }: Chrono.ParsedResult, now: Date): [number, number] {
  const day = new Date(calendarDay(start));
  // Memories are of the past: "in May" is the last May, not the nearest.
  if (!start.isCertain("year") && start.isCertain("month") && day > now)
    day.setUTCFullYear(day.getUTCFullYear() - 1);
  if (!start.isCertain("month") && start.isCertain("weekday") && day > now)
    day.setUTCDate(day.getUTCDate() - 7);
  const [year, month, ms] = [day.getUTCFullYear(), day.getUTCMonth(), day.getTime()];

  if (end) return [ms, ms + calendarDay(end) - calendarDay(start) + DAY_MS];
  if (/\bpast\b/i.test(text)) return [ms, now.getTime()];
  if (/\bweek/i.test(text)) return [ms - 4 * DAY_MS, ms + (/\bthis\b/i.test(text) ? 7 : 3) * DAY_MS];
  if (/\byear/i.test(text)) return [Date.UTC(year, 0), Date.UTC(year + 1, 0)];
  if (/\bmonths? ago/i.test(text)) return [ms - 15 * DAY_MS, ms + 15 * DAY_MS];
  const namesDay = start.isCertain("day") || start.isCertain("weekday");
  return namesDay ? [ms, ms + DAY_MS] : [Date.UTC(year, month), Date.UTC(year, month + 1)];
}

export function periodAt(periods: readonly Period[], time: number): Period | undefined {
  return periods.find(({ from, to }) => time >= from && time < to);
}
