import type { Postings } from "./search-index.js";

export function holds(postings: Postings | undefined, document: number): boolean {
  if (!postings) return false;
  let [low, high] = [0, postings.documents.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (postings.documents[middle]! < document) low = middle + 1;
    else high = middle;
  }
  return postings.documents[low] === document;
}
