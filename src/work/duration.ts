import toMs, { type StringValue } from "ms";
import { invalidField } from "../core/errors.js";
import { quote } from "../core/text.js";

const SHORTEST_MS = 1000;

/** Such as "90s", "45 minutes" or "2h". A bare number is minutes. */
export function readDuration(text: string, field: string, most: number): number {
  const ms = Math.round(toMs((/^[\d.]+$/.test(text) ? `${text}m` : text) as StringValue));
  if (ms >= SHORTEST_MS && ms <= most) return ms;
  throw invalidField(
    field,
    `is not a time from 1 second to ${toMs(most, { long: true })}: ${quote(text)}`,
    "Write it like 90s, 45m, 2h or 1d.",
  );
}
