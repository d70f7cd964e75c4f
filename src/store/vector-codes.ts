import { PAGE_ROWS } from "./document-table.js";

// A search by meaning first compares the signs of all vectors, a bit each, and then the vectors
// themselves for the nearest few hundred. Those are kept as a byte for each dimension.

/** An entry of a page of codes is its document's row, its vector's number (zero: it has none), and the signs. */
export const ENTRY_HEAD = 2;

export function entrySize(dimensions: number): number {
  return ENTRY_HEAD + 3 * Math.ceil(dimensions / 96);
}

export function quantised(vector: Float32Array): Int8Array {
  let largest = Number.MIN_VALUE;
  for (const value of vector) largest = Math.max(largest, Math.abs(value));
  return Int8Array.from(vector, (value) => Math.round((127 * value) / largest));
}

/** The first two words are left for the caller. */
export function codeOf(vector: Int8Array | Float32Array): Int32Array {
  const code = new Int32Array(entrySize(vector.length));
  for (let i = 0; i < vector.length; i++) if (vector[i]! > 0) code[ENTRY_HEAD + (i >> 5)]! |= 1 << (i & 31);
  return code;
}

/** `query` has the length one, and the other vector starts at `start` in `stored`. */
export function cosine(query: Float32Array, stored: Int8Array, start: number): number {
  let [product, squares] = [0, 0];
  for (let i = 0; i < query.length; i++) {
    const value = stored[start + i]!;
    product += query[i]! * value;
    squares += value * value;
  }
  return product / (Math.sqrt(squares) || 1);
}

/** From a vector's number to its document, for about `count` vectors of documents that have a length. */
export function nearestByCode(
  pages: readonly (Int32Array | undefined)[],
  query: Float32Array,
  lengths: Uint32Array,
  count: number,
): Map<number, number> {
  const code = codeOf(query);
  const size = code.length;
  const atDistance = new Int32Array(32 * size);
  const kept: number[] = [];
  let [farthest, within] = [atDistance.length - 1, 0];
  for (const [number, page] of pages.entries()) {
    if (!page) continue;
    for (let entry = 0; entry < page.length; entry += size) {
      const document = number * PAGE_ROWS + page[entry]!;
      if (!lengths[document] || page[entry + 1] === 0) continue;
      const distance = bitsApart(code, page, entry);
      if (distance > farthest) continue;
      kept.push(distance, page[entry + 1]!, document);
      atDistance[distance]! += 1;
      for (within += 1; within - atDistance[farthest]! >= count; farthest--) within -= atDistance[farthest]!;
    }
  }
  // Thousands may be equally far, such as copies of one text. Of those the latest are taken.
  const nearest = new Map<number, number>();
  let tied = 2 * count - (within - atDistance[farthest]!);
  for (let at = kept.length - 3; at >= 0; at -= 3)
    if (kept[at]! < farthest || (kept[at] === farthest && tied-- > 0))
      nearest.set(kept[at + 1]!, kept[at + 2]!);
  return nearest;
}

/** Three words at a time are added bit by bit, which leaves two to count. */
function bitsApart(code: Int32Array, page: Int32Array, entry: number): number {
  let distance = 0;
  for (let word = ENTRY_HEAD; word < code.length; word += 3) {
    const a = code[word]! ^ page[entry + word]!;
    const b = code[word + 1]! ^ page[entry + word + 1]!;
    const c = code[word + 2]! ^ page[entry + word + 2]!;
    const inNibbles = (inEachNibble(a ^ b ^ c) + (inEachNibble((a & b) | (c & (a ^ b))) << 1)) | 0;
    distance +=
      Math.imul(((inNibbles & 0x0f0f0f0f) + ((inNibbles >>> 4) & 0x0f0f0f0f)) | 0, 0x01010101) >>> 24;
  }
  return distance;
}

function inEachNibble(bits: number): number {
  const inPairs = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  return ((inPairs & 0x33333333) + ((inPairs >>> 2) & 0x33333333)) | 0;
}
