import type * as Chrono from "chrono-node/en";
import { calendarDay, DAY_MS } from "../core/time.js";

/** On the calendar, written as if in UTC. */
export type DaySpan = readonly [start: number, end: number];

export const WEEK_MS = 7 * DAY_MS;
/** A night lasts into the next day's morning. */
export const SMALL_HOURS = DAY_MS / 4;
export const WEEKDAY = /(?:mon|tues|wednes|thurs|fri|satur|sun)day/i;
const CALENDAR_UNIT = /\b(last|this|next) (night|week|month|year)\b/i;

/** The days that a date in a text stands for. `looksBack` takes one that names no year or week for the last such. */
export function spanOf(
  { text, start, end }: Chrono.ParsedResult,
  today: number,
  looksBack: boolean,
): DaySpan {
  const named = end ? undefined : CALENDAR_UNIT.exec(text);
  if (named)
    return unitFrom(
      today,
      named[1]!,
      named[2]!,
      WEEKDAY.test(text) ? (start.get("weekday") ?? undefined) : undefined,
    );
  const day = new Date(calendarDay(start));
  // Memories are of the past: "in May" is the last May, not the nearest.
  if (looksBack && day.getTime() > today && !/\bnext\b/i.test(text)) {
    if (!start.isCertain("year") && start.isCertain("month")) day.setUTCFullYear(day.getUTCFullYear() - 1);
    if (!start.isCertain("month") && start.isCertain("weekday")) day.setUTCDate(day.getUTCDate() - 7);
  }
  const [year, month, ms] = [day.getUTCFullYear(), day.getUTCMonth(), day.getTime()];

  if (end) return [ms, ms + calendarDay(end) - calendarDay(start) + DAY_MS];
  if (/night/i.test(text)) return [ms, ms + DAY_MS + SMALL_HOURS];
  if (/\bweekend/i.test(text)) return [mondayOf(ms) + 5 * DAY_MS, mondayOf(ms) + WEEK_MS];
  if (WEEKDAY.test(text)) return [ms, ms + DAY_MS];
  if (/\bpast\b|\blast \S+ (?:day|week|month|year)s\b/i.test(text)) return [ms, today + DAY_MS];
  if (/\bweek/i.test(text)) return [ms - 3 * DAY_MS, ms + 4 * DAY_MS];
  if (/\byear/i.test(text)) return [Date.UTC(year, 0), Date.UTC(year + 1, 0)];
  if (/\bmonths? ago/i.test(text)) return [ms - 15 * DAY_MS, ms + 15 * DAY_MS];
  const namesDay = start.isCertain("day") || start.isCertain("weekday");
  return namesDay ? [ms, ms + DAY_MS] : [Date.UTC(year, month), Date.UTC(year, month + 1)];
}

/** The parser counts these on this machine's calendar, and from a Sunday. */
function unitFrom(today: number, which: string, unit: string, weekday: number | undefined): DaySpan {
  const steps = ["last", "this", "next"].indexOf(which.toLowerCase()) - 1;
  const [year, month] = [new Date(today).getUTCFullYear(), new Date(today).getUTCMonth()];
  if (/year/i.test(unit)) return [Date.UTC(year + steps, 0), Date.UTC(year + steps + 1, 0)];
  if (/month/i.test(unit)) return [Date.UTC(year, month + steps), Date.UTC(year, month + steps + 1)];
  if (/night/i.test(unit)) return [today + steps * DAY_MS, today + (steps + 1) * DAY_MS + SMALL_HOURS];
  const monday = mondayOf(today) + steps * WEEK_MS;
  if (weekday === undefined) return [monday, monday + WEEK_MS];
  const day = monday + ((weekday + 6) % 7) * DAY_MS;
  return [day, day + DAY_MS];
}

function mondayOf(day: number): number {
  return day - ((new Date(day).getUTCDay() + 6) % 7) * DAY_MS;
}
