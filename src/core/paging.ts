import { invalidField } from "./errors.js";
import { LIMITS } from "./limits.js";

/** Room for the cursor and the other fields around a page's items. */
const PAGE_FRAME_BYTES = 256;

export function encodeCursor(feed: string, position: readonly number[]): string {
  return Buffer.from([feed, ...position].join(":")).toString("base64url");
}

/** The position in a cursor that `feed` gave out. */
export function decodeCursor(feed: string, cursor: string, field: string): [number, ...number[]] {
  const [first, ...rest] = Buffer.from(cursor, "base64url").toString().split(":").slice(1).map(Number);
  if (first !== undefined) {
    const position: [number, ...number[]] = [first, ...rest];
    if (position.every(Number.isSafeInteger) && encodeCursor(feed, position) === cursor) return position;
  }
  throw invalidField(
    field,
    `is not a cursor of ${feed}`,
    "Pass one exactly as it was returned, or leave it out to start again.",
  );
}

/** The longest start of `items` that fits a page. The first item always does, so paging moves on. */
export function fitPage<Item>(
  items: readonly Item[],
  limit: number,
  bytes: number = LIMITS.pageBytes,
): Item[] {
  const page: Item[] = [];
  let room = bytes - PAGE_FRAME_BYTES;
  for (const item of items.slice(0, limit)) {
    room -= Buffer.byteLength(JSON.stringify(item)) + 1;
    if (room < 0 && page.length > 0) break;
    page.push(item);
  }
  return page;
}
