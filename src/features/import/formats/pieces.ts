import { LIMITS } from "../../../core/limits.js";
import { boundaryBefore } from "../../../core/text.js";

/** A text in pieces of at most `bytes` of UTF-8, cut between paragraphs, else lines, else words. */
export function piecesWithin(text: string, bytes: number = LIMITS.textBytes): string[] {
  const pieces: string[] = [];
  const room = new Uint8Array(Math.min(bytes, text.length * 3));
  for (let rest = text.trim(); rest !== ""; ) {
    const fitting = rest.slice(0, new TextEncoder().encodeInto(rest.slice(0, bytes + 1), room).read);
    const breaks = ["\n\n", "\n", " "].map((mark) => fitting.lastIndexOf(mark));
    const end =
      fitting.length === rest.length
        ? rest.length
        : (breaks.find((index) => index > fitting.length / 2) ??
          Math.max(1, boundaryBefore(rest, fitting.length) || fitting.length));
    pieces.push(rest.slice(0, end).trimEnd());
    rest = rest.slice(end).trimStart();
  }
  return pieces;
}
