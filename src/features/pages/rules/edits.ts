/** From where to where in the earlier text, in UTF-16 units, and what stands there now. */
export type TextEdit = readonly [start: number, end: number, text: string];

/** A stretch that differs, as its place in each text. */
interface Stretch {
  start: number;
  end: number;
  newStart: number;
  newEnd: number;
}

/** The search for secrets reads each event by itself, and needs this much around a value to know it for one. */
const CONTEXT = 400;
const KEY_BLOCK = { start: "-----BEGIN ", end: "-----END " };
/** Comparing takes time by the square of this. Past it, all from the first change to the last is one edit. */
const MOST_CHANGED_LINES = 400;

/** The edits that turn `before` into `after`, in order and apart. Each repeats some of the text around it. */
export async function editsBetween(before: string, after: string): Promise<TextEdit[]> {
  const apart: Stretch[] = [];
  const stretches = await differences(before, after);
  for (const [index, { start, end, newStart, newEnd }] of stretches.entries()) {
    // Only as far as the next difference is the text around this one the same in both.
    const back = Math.min(newStart - contextStart(after, newStart), start - (stretches[index - 1]?.end ?? 0));
    const on = Math.min(contextEnd(after, newEnd) - newEnd, (stretches[index + 1]?.start ?? Infinity) - end);
    const last = apart.at(-1);
    if (last && start - back <= last.end) Object.assign(last, { end: end + on, newEnd: newEnd + on });
    else apart.push({ start: start - back, end: end + on, newStart: newStart - back, newEnd: newEnd + on });
  }
  return apart.map(({ start, end, newStart, newEnd }) => [start, end, after.slice(newStart, newEnd)]);
}

export function withEdits(before: string, edits: readonly TextEdit[]): string {
  const pieces = edits.flatMap(([start, , text], index) => [
    before.slice(edits[index - 1]?.[1] ?? 0, start),
    text,
  ]);
  return pieces.join("") + before.slice(edits.at(-1)?.[1] ?? 0);
}

/** Nothing where the edits cannot have been made to a text of that length. */
export function lengthAfter(length: number, edits: readonly TextEdit[]): number | undefined {
  const fit = edits.every(
    ([start, end], index) => (edits[index - 1]?.[1] ?? 0) <= start && start <= end && end <= length,
  );
  return fit
    ? edits.reduce((sum, [start, end, text]) => sum + text.length - (end - start), length)
    : undefined;
}

async function differences(before: string, after: string): Promise<Stretch[]> {
  const whole = narrowed(before, after, { start: 0, end: before.length, newStart: 0, newEnd: after.length });
  const [old, now] = [before.slice(whole.start, whole.end), after.slice(whole.newStart, whole.newEnd)];
  if (Math.min(old.length, now.length) <= 2 * CONTEXT) return [whole];

  const { diffLines } = await import("./libraries.js");
  const parts = diffLines(old, now, { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) return [whole];
  const stretches: Stretch[] = [];
  let [end, newEnd] = [whole.start, whole.newStart];
  for (const { added, removed, value } of parts) {
    const [start, newStart] = [end, newEnd];
    if (!added) end += value.length;
    if (!removed) newEnd += value.length;
    if (!added && !removed) continue;
    const last = stretches.at(-1);
    if (last?.end === start) Object.assign(last, { end, newEnd });
    else stretches.push({ start, end, newStart, newEnd });
  }
  return stretches.map((stretch) => narrowed(before, after, stretch));
}

/** Without what both texts have at its two ends. */
function narrowed(before: string, after: string, { start, end, newStart, newEnd }: Stretch): Stretch {
  const most = Math.min(end - start, newEnd - newStart);
  let [head, tail] = [0, 0];
  while (head < most && before[start + head] === after[newStart + head]) head += 1;
  while (head + tail < most && before[end - tail - 1] === after[newEnd - tail - 1]) tail += 1;
  return { start: start + head, end: end - tail, newStart: newStart + head, newEnd: newEnd - tail };
}

/** Context cuts no word in two, and so no character, and no private key. */
function contextStart(text: string, at: number): number {
  const start = pastWord(text, Math.max(0, pastWord(text, at, -1) - CONTEXT), -1);
  return keyBlockAround(text, start) ?? start;
}

function contextEnd(text: string, at: number): number {
  const end = pastWord(text, Math.min(text.length, pastWord(text, at, 1) + CONTEXT), 1);
  const closing = keyBlockAround(text, end) === undefined ? -1 : text.indexOf(KEY_BLOCK.end, end);
  return closing < 0 ? end : pastWord(text, Math.min(text.length, closing + CONTEXT), 1);
}

function pastWord(text: string, from: number, step: 1 | -1): number {
  let at = from;
  while (at > 0 && at < text.length && text.charCodeAt(at) > " ".charCodeAt(0)) at += step;
  return at;
}

/** Where the block starts that is open at this place. */
function keyBlockAround(text: string, at: number): number | undefined {
  const start = text.lastIndexOf(KEY_BLOCK.start, at);
  const closing = start < 0 ? -1 : text.indexOf(KEY_BLOCK.end, start);
  return closing >= 0 && closing + CONTEXT >= at ? start : undefined;
}
