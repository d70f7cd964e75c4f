import toMs, { type StringValue } from "ms";
import { invalidField } from "../../core/errors.js";
import { quote } from "../../core/text.js";

const SHORTEST_MS = 1000;

/** Such as "90s", "45 minutes" or "1h30m". A bare number is minutes. */
export function readDuration(text: string, field: string, most: number): number {
  const parts = /^[\d.]+$/.test(text) ? [`${text}m`] : text.split(/(?<=[a-z]) *(?=\d+ *[a-z])/i);
  const ms = Math.round(parts.reduce((sum, part) => sum + toMs(part as StringValue), 0));
  if (ms >= SHORTEST_MS && ms <= most) return ms;
  throw invalidField(
    field,
    `is not a time from 1 second to ${toMs(most, { long: true })}: ${quote(text)}`,
    "Write it like 90s, 45m, 2h or 1d.",
  );
}
