import type { ParsedResult, ParsingComponents } from "chrono-node/en";
import * as z from "zod/mini";
import { invalidField } from "./errors.js";
import { quote } from "./text.js";

export const DAY_MS = 86_400_000;
/** How far ahead a brief and an inbox look. */
export const DUE_SOON_MS = 7 * DAY_MS;

/** A moment, or a whole day where no time of day was given. */
export interface ReadTime {
  readonly ms: number;
  readonly wholeDay: boolean;
  /** Minutes ahead of UTC, where the text fixes that. */
  readonly offset?: number;
  /** Where the text gives a time of day and no zone: what a clock on the wall shows, as if that were UTC. */
  readonly wall?: number;
}

export interface Zone {
  readonly name: string;
  /** Minutes ahead of UTC. */
  offset(ms: number): number;
}

/** The time where a caller is, who need not be on this machine. A plain `Date` is in this machine's zone. */
export class ZonedDate extends Date {
  readonly zone: Zone;

  constructor(ms: number, zone: Zone) {
    super(ms);
    this.zone = zone;
  }
}

export function zoneOf(now: Date): Zone | undefined {
  return now instanceof ZonedDate ? now.zone : undefined;
}

/** Another moment in the same place. */
export function movedTo(now: Date, ms: number): Date {
  return now instanceof ZonedDate ? new ZonedDate(ms, now.zone) : new Date(ms);
}

export function offsetAt(now: Date): number {
  return zoneOf(now)?.offset(now.getTime()) ?? -now.getTimezoneOffset();
}

/** The moment at which a clock where the user is shows `wall`, which is written as if it were UTC. */
export function momentOfWall(wall: number, now: Date): number {
  if (!Number.isFinite(wall)) return wall;
  const backFrom = (ms: number): number => wall - offsetAt(movedTo(now, ms)) * 60_000;
  // The offset may change between the first guess and the moment. Where clocks skip `wall`, the later answer is right.
  const moment = backFrom(backFrom(wall));
  return Math.max(moment, backFrom(moment));
}

/** A date without a time is stored as its midnight in UTC, and is that same date in every zone. */
export function isBareDate(ms: number): boolean {
  return ms % DAY_MS === 0;
}

const ISO_LIKE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;
const DAY_AND_MONTH_IN_DIGITS =
  /(?<![\d./:-])(\d{1,2})([./-])(\d{1,2})(?:\2\d{2,4})?(?![\d:]| ?(?:[ap]m|h|hours?|minutes?)\b)/i;
/** As in "20. March", which the parser would take for an hour. */
const ORDINAL_DOT = /(?<=^|\s)(\d{1,2})\.(?= [a-z]{3})/i;
const UNCLEAR_HOUR = /\bat (?:[1-9]|1[0-2])(?![\d:.]| ?[ap]\.?m)|\bmidnight\b/i;
const IN_MONTHS = /\b(?:month|year)s?\b/i;
const COUNTED_FROM_A_DAY =
  /\b(?:minute|hour|day|week|month)s? (?:before|after)\b|[+-] ?\d+ ?(?:minute|hour|day|week|month)/i;
const BARE_WEEKDAY = /(?<!(?:next|last) )\b(?:mon(?!th)|tue|wed|thu|fri|sat|sun)/i;
const CALM_DAY = new Date("2024-06-01T12:00:00Z");
const isoMoment = z.iso.datetime({ offset: true });

/**
 * Reads ISO 8601, as UTC where it names no zone, or English such as "yesterday" or "3 May 2026".
 * `lean` says which Friday a bare "friday" is, and `offset` where "today" is, if not on this machine.
 */
export async function readMoment(
  text: string,
  field: string,
  now: Date,
  lean: "past" | "future" = "past",
  offset = zoneOf(now)?.offset(now.getTime()),
): Promise<ReadTime> {
  const written = text.trim();
  const iso = ISO_LIKE.exec(written);
  const digits = iso ? null : DAY_AND_MONTH_IN_DIGITS.exec(written);
  if (digits) {
    const eitherWay = Number(digits[1]) <= 12 && Number(digits[3]) <= 12;
    throw invalidField(
      field,
      eitherWay
        ? `is ambiguous: ${quote(text)} may be day first or month first`
        : `is in digits without the year first: ${quote(text)}`,
      "Write it as YYYY-MM-DD.",
    );
  }
  if (lean === "future" && UNCLEAR_HOUR.test(written)) {
    throw invalidField(
      field,
      `is ambiguous: ${quote(text)} may be early or late in the day`,
      "Write the time like 5pm, 17:00 or 23:59.",
    );
  }
  const moment = iso
    ? fromIso(iso)
    : await fromEnglish(written.replace(ORDINAL_DOT, "$1"), now, lean, offset);
  // Stored times sort as text, which holds for four-digit years only.
  if (moment && /^\d{4}-/.test(new Date(moment.ms).toJSON() ?? "")) return moment;
  throw invalidField(
    field,
    `is not a date: ${quote(text)}`,
    lean === "past"
      ? 'Write it like 2026-03-01, 2026-03-01T14:30:00Z or "yesterday".'
      : `Write it like ${now.getFullYear() + 1}-03-01, "friday 17:00" or "in 3 days".`,
  );
}

function fromIso([, day, time, zone]: RegExpExecArray): ReadTime | undefined {
  const clock = time?.length === 5 ? `${time}:00` : (time ?? "00:00:00");
  const whole = `${day}T${clock}${zone?.toUpperCase().replace(/(\d\d)(\d\d)/, "$1:$2") ?? "Z"}`;
  if (!isoMoment.safeParse(whole).success) return undefined;
  const [ms, wall] = [Date.parse(whole), Date.parse(`${day}T${clock}Z`)];
  return zone ? { ms, wholeDay: false, offset: (wall - ms) / 60_000 } : { ms, wholeDay: !time, wall };
}

async function fromEnglish(
  text: string,
  now: Date,
  lean: "past" | "future",
  timezone: number | undefined,
): Promise<ReadTime | undefined> {
  const { parse } = await import("chrono-node/en");
  const read = (forwardDate: boolean, instant = now): ParsedResult | undefined =>
    parse(text, { instant, timezone }, { forwardDate }).find(
      (one) => one.text.length === text.length && !one.end,
    );
  // Looking ahead, the parser would move "last friday" too, and after noon today's own date by a year.
  const plain = read(false);
  const stays =
    lean === "past" || /\b(?:last|past)\b/i.test(text) || (plain && namesToday(plain, now, timezone));
  const found = stays ? plain : read(true);
  if (!found || (lean === "future" && !namesOneDay(found))) return undefined;
  const { start } = found;
  // In "2 days before friday" the parser counts from the nearest Friday, even when told to look ahead.
  const counted = lean === "future" && COUNTED_FROM_A_DAY.test(text);
  const parsedDay = localDay(movedTo(now, start.date().getTime()));
  if (counted && (BARE_WEEKDAY.test(text) || parsedDay < localDay(now))) return undefined;
  if (start.isCertain("hour")) {
    const ms = start.date().getTime();
    if (found.tags().has("result/relativeDateAndTime")) {
      // The parser counts on this machine's wall clock, which skips an hour in spring. So the span is
      // measured from a calm day, unless it is in months, whose lengths differ.
      const calm = IN_MONTHS.test(text) ? undefined : read(!stays, CALM_DAY);
      return {
        ms: calm ? now.getTime() + (calm.start.date().getTime() - CALM_DAY.getTime()) : ms,
        wholeDay: false,
      };
    }
    if (start.isCertain("timezoneOffset"))
      return { ms, wholeDay: false, offset: start.get("timezoneOffset") ?? 0 };
    const [hour = 0, minute = 0, second = 0] = (["hour", "minute", "second"] as const).map(
      (unit) => start.get(unit) ?? 0,
    );
    return { ms, wholeDay: false, wall: calendarDay(start) + Date.UTC(1970, 0, 1, hour, minute, second) };
  }
  const day = new Date(calendarDay(start));
  if (lean === "past" && start.date() > now && parsedDay !== localDay(now)) {
    if (start.isCertain("weekday") && !start.isCertain("day")) day.setUTCDate(day.getUTCDate() - 7);
    else if (!start.isCertain("year")) day.setUTCFullYear(day.getUTCFullYear() - 1);
  }
  return { ms: day.getTime(), wholeDay: true };
}

function namesToday({ start }: ParsedResult, now: Date, offset = offsetAt(now)): boolean {
  const today = dayOf(toIso(now.getTime() + offset * 60_000));
  return (start.isCertain("day") || !start.isCertain("hour")) && calendarDay(start) === Date.parse(today);
}

/** Not a month alone, nor a date with another day's weekday. */
function namesOneDay(found: ParsedResult): boolean {
  const { start } = found;
  if (!start.isCertain("day")) return !start.isCertain("month") || IN_MONTHS.test(found.text);
  return !start.isCertain("weekday") || start.get("weekday") === new Date(calendarDay(start)).getUTCDay();
}

/** The start, in UTC, of the calendar day that was parsed. */
export function calendarDay(parsed: Pick<ParsingComponents, "get">): number {
  return Date.UTC(parsed.get("year") ?? 0, (parsed.get("month") ?? 1) - 1, parsed.get("day") ?? 1);
}

/** Whether a text is in ISO 8601, whose days are those of UTC. */
export function isIso(text: string): boolean {
  return ISO_LIKE.test(text.trim());
}

/** The last millisecond that a moment covers. */
export function endOf(moment: ReadTime): number {
  return moment.wholeDay ? moment.ms + DAY_MS - 1 : moment.ms;
}

export function toIso(ms: number): string {
  return new Date(ms).toISOString();
}

export function dayOf(iso: string): string {
  return iso.slice(0, 10);
}

/** A date lasts until it ends where the user is. A moment is the same instant everywhere. */
export function isOverdue(due: string, now: Date): boolean {
  return due.includes("T") ? Date.parse(due) < now.getTime() : due < localDay(now);
}

/** A date is reached when it begins where the user is. */
export function isDue(due: string, now: Date): boolean {
  return isOverdue(due, now) || due === localDay(now);
}

/** A stored time without the parts that nobody reads. */
export function shortTime(iso: string): string {
  return iso.replace(/(T\d\d:\d\d):\d\d(?:\.\d+)?/, "$1");
}

/** Today's date where the user is. */
export function localDay(now: Date): string {
  return dayOf(toIso(now.getTime() + offsetAt(now) * 60_000));
}
