import { hasCode } from "../../../../core/errors.js";
import { DAY_MS, dayOf, readMoment, toIso } from "../../../../core/time.js";
import type { ReadOptions } from "../entry.js";

export type DateOrder = NonNullable<ReadOptions["dates"]>;

const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))(?!\d),?(.*)$/;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?![\d:]),?(.*)$/;
/** As spreadsheets show a date: 4-Mar-27. */
const MONTH_IN_THE_MIDDLE = /^(\d\d?)[-/ ]([a-z]{3,9})[-/ ](\d{4}|\d\d)(?![\d:])/i;
const LONGEST = 80;
/** The day that spreadsheets count from. */
const SERIAL_ZERO = Date.UTC(1899, 11, 30);

/** What a date like 03/04/2027 shows of its table's order. Nothing for one that needs no order. */
export function orderShownBy(value: unknown): DateOrder | "either" | undefined {
  const [, first = 0, second = 0] = YEAR_LAST.exec(written(value))?.map(Number) ?? [];
  if (first === second || Math.min(first, second) > 12) return undefined;
  if (first > 12) return "day-first";
  return second > 12 ? "month-first" : "either";
}

/** ISO 8601, with no time where the value has none. Nothing if it is no date, or names no year. */
export async function dateOf(value: unknown, order: DateOrder | undefined): Promise<string | undefined> {
  const text = written(value);
  if (/^\d{10}(?:\.\d+)?$/.test(text)) return toIso(Math.round(Number(text) * 1000));
  if (/^\d{12,13}$/.test(text)) return toIso(Number(text));
  if (/^[2-6]\d{4}(?:[.,]\d+)?$/.test(text)) {
    const iso = toIso(SERIAL_ZERO + Math.round((Number(text.replace(",", ".")) * DAY_MS) / 1000) * 1000);
    return text.length > 5 ? iso : dayOf(iso);
  }
  const spelled = withPlainDay(text, order);
  // Without a year it would be another date in every run.
  if (!/\b(?:19|20)\d\d\b/.test(spelled)) return undefined;
  try {
    const { ms, wall = ms, wholeDay } = await readMoment(spelled, "date", new Date(0));
    return wholeDay ? dayOf(toIso(ms)) : toIso(wall);
  } catch (error) {
    if (hasCode(error, "invalid_input")) return undefined;
    throw error;
  }
}

function written(value: unknown): string {
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  return text.length > LONGEST ? "" : text.normalize("NFKC").replace(/\s+/g, " ");
}

/** With its day in a form that `readMoment` takes. */
function withPlainDay(text: string, order: DateOrder | undefined): string {
  const iso = (year: string, month: string, day: string, time: string): string =>
    `${wholeYear(year)}-${month.padStart(2, "0")}-${day.padStart(2, "0")}${time.replace(/(:\d\d[+-]\d\d)$/, "$1:00")}`;
  const early = YEAR_FIRST.exec(text);
  if (early) return iso(early[1]!, early[2] ?? early[4]!, early[3] ?? early[5]!, early[6]!);
  const late = YEAR_LAST.exec(text);
  if (!late)
    return text.replace(MONTH_IN_THE_MIDDLE, (_, day, month, year) => `${day} ${month} ${wholeYear(year)}`);
  const [, first = "", second = "", year = "", time = ""] = late;
  const shown = orderShownBy(text);
  return (shown === "either" ? order : shown) === "day-first"
    ? iso(year, second, first, time)
    : iso(year, first, second, time);
}

/** Two digits are read as POSIX reads them. */
function wholeYear(year: string): string {
  return year.length > 2 ? year : `${Number(year) < 69 ? 20 : 19}${year}`;
}
