// A hybrid logical clock, written so that comparing two readings as text compares them in time.

const TIME_DIGITS = 15;
const COUNT_DIGITS = 6;

/** Past the year 9999, and far enough from the end that no reading from elsewhere can exhaust the clock. */
export const CLOCK_PATTERN = /^[0-2]\d{14}-\d{6}$/;
export const CLOCK_START = reading(0, 0);

/** The next reading: later than `latest`, however wrong the wall clock is. */
export function tick(latest: string, wallMs: number): string {
  const time = msOf(latest);
  if (wallMs > time) return reading(wallMs, 0);
  const count = Number(latest.slice(-COUNT_DIGITS)) + 1;
  return count < 10 ** COUNT_DIGITS ? reading(time, count) : reading(time + 1, 0);
}

/** Of a reading, or of a place in the log's order, which starts with one. */
export function msOf(text: string): number {
  return Number(text.slice(0, TIME_DIGITS));
}

function reading(time: number, count: number): string {
  return `${String(time).padStart(TIME_DIGITS, "0")}-${String(count).padStart(COUNT_DIGITS, "0")}`;
}
