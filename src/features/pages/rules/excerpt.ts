import { boundaryBefore, plural, printable } from "../../../core/text.js";
import { linesOf, withoutComments } from "./markdown.js";

const QUOTE = "> ";
/** A longer line is quoted in parts, so that a cut can fall inside it. */
const LONGEST_LINE = 400;

/** A page's lines as a quotation, where none can pose as a heading of the brief. */
export function quotedLines(text: string): string[] {
  return linesOf(printable(withoutComments(text)))
    .filter((line) => line.trim() !== "")
    .flatMap((line) => partsOf(line.trimEnd()))
    .map((line) => QUOTE + line);
}

export function sizeOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
}

/** Keeps both ends, since the newest of a page may stand at either, and says what lies between. */
export function bothEnds(lines: readonly string[], bytes: number, name: string): string[] {
  if (sizeOf(lines) <= bytes) return [...lines];
  const gap = (count: number): string => `(${plural(count, "line")} left out here: read ${name})`;
  let room = bytes - sizeOf([gap(lines.length)]);
  const ends = { head: 0, tail: 0 };
  const take = (end: "head" | "tail"): boolean => {
    const cost = sizeOf([lines.at(end === "head" ? ends.head : -1 - ends.tail)!]);
    if (cost > room) return false;
    room -= cost;
    ends[end] += 1;
    return true;
  };
  for (let growing = true; growing; ) growing = [take("head"), take("tail")].includes(true);
  const tail = lines.slice(lines.length - ends.tail);
  return [...lines.slice(0, ends.head), gap(lines.length - ends.head - ends.tail), ...tail];
}

/** Splits `total` so that the small get all they need, and the large equal parts of the rest. */
export function fairShares(needs: readonly number[], total: number): number[] {
  const shares = [...needs];
  let room = total;
  const order = [...needs.keys()].toSorted((a, b) => needs[a]! - needs[b]!);
  for (const [served, index] of order.entries()) {
    shares[index] = Math.min(needs[index]!, Math.floor(room / (order.length - served)));
    room -= shares[index];
  }
  return shares;
}

function partsOf(line: string): string[] {
  const parts = [];
  for (let start = 0; start < line.length; ) {
    const window = line.slice(start, start + LONGEST_LINE + 2);
    const cut =
      window.lastIndexOf(" ", LONGEST_LINE) + 1 || boundaryBefore(window, LONGEST_LINE) || LONGEST_LINE;
    const size = window.length <= LONGEST_LINE ? window.length : cut;
    parts.push(window.slice(0, size));
    start += size;
  }
  return parts;
}
