import type { ParsingComponents } from "chrono-node/en";
import * as z from "zod/mini";
import { invalidField } from "./errors.js";
import { quote } from "./text.js";

export const DAY_MS = 86_400_000;

/** A moment, or a whole day where no time of day was given. */
export interface Moment {
  readonly ms: number;
  readonly wholeDay: boolean;
}

const ISO_LIKE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;
const DAY_AND_MONTH_IN_DIGITS = /(?<![\d./:-])\d{1,2}([./-])\d{1,2}(?:\1\d{2,4})?(?![\d:])/;
const isoMoment = z.iso.datetime({ offset: true });

/**
 * Reads ISO 8601, as UTC where it names no zone, or English such as "yesterday" or "3 May 2026".
 * `lean` says which Friday a bare "friday" is.
 */
export async function readMoment(
  text: string,
  field: string,
  now: Date,
  lean: "past" | "future" = "past",
): Promise<Moment> {
  const written = text.trim();
  const iso = ISO_LIKE.exec(written);
  if (!iso && DAY_AND_MONTH_IN_DIGITS.test(written)) {
    throw invalidField(
      field,
      `is ambiguous: ${quote(text)} may be day first or month first`,
      "Write it as YYYY-MM-DD.",
    );
  }
  const moment = iso ? fromIso(iso) : await fromEnglish(written, now, lean);
  // Stored times sort as text, which holds for four-digit years only.
  if (moment && /^\d{4}-/.test(new Date(moment.ms).toJSON() ?? "")) return moment;
  throw invalidField(
    field,
    `is not a date: ${quote(text)}`,
    'Write it like 2026-03-01, 2026-03-01T14:30:00Z or "yesterday".',
  );
}

function fromIso([, day, time, zone = "Z"]: RegExpExecArray): Moment | undefined {
  const clock = time?.length === 5 ? `${time}:00` : (time ?? "00:00:00");
  const whole = `${day}T${clock}${zone.toUpperCase().replace(/(\d\d)(\d\d)/, "$1:$2")}`;
  return isoMoment.safeParse(whole).success ? { ms: Date.parse(whole), wholeDay: !time } : undefined;
}

async function fromEnglish(text: string, now: Date, lean: "past" | "future"): Promise<Moment | undefined> {
  const { parse } = await import("chrono-node/en");
  const [found] = parse(text, now, { forwardDate: lean === "future" });
  if (!found || found.text.length < text.length || found.end) return undefined;
  const { start } = found;
  if (start.isCertain("hour")) return { ms: start.date().getTime(), wholeDay: false };
  const day = new Date(calendarDay(start));
  if (lean === "past" && start.date() > now && localDay(start.date()) !== localDay(now)) {
    if (start.isCertain("weekday") && !start.isCertain("day")) day.setUTCDate(day.getUTCDate() - 7);
    else if (!start.isCertain("year")) day.setUTCFullYear(day.getUTCFullYear() - 1);
  }
  return { ms: day.getTime(), wholeDay: true };
}

/** The start, in UTC, of the calendar day that was parsed. */
export function calendarDay(parsed: Pick<ParsingComponents, "get">): number {
  return Date.UTC(parsed.get("year") ?? 0, (parsed.get("month") ?? 1) - 1, parsed.get("day") ?? 1);
}

/** The last millisecond that a moment covers. */
export function endOf(moment: Moment): number {
  return moment.wholeDay ? moment.ms + DAY_MS - 1 : moment.ms;
}

export function toIso(ms: number): string {
  return new Date(ms).toISOString();
}

export function dayOf(iso: string): string {
  return iso.slice(0, 10);
}

/** Today's date where the user is. */
export function localDay(now: Date): string {
  return dayOf(toIso(now.getTime() - now.getTimezoneOffset() * 60_000));
}
