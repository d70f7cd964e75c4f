import type { Pages } from "./pages.js";

// Rows and index entries, found page by page and not through their trees, so that a lost page hides no other.

export type CellValue = string | number | null;

export interface Cell {
  readonly page: number;
  readonly offset: number;
  /** Absent for an index's entry. */
  readonly rowid?: number;
  /** One letter for each column: null, integer, text or other. */
  readonly shape: string;
  /** Nothing if a part of it is lost. Blobs and fractions read as null. */
  columns(): CellValue[] | undefined;
}

const KINDS = { indexInterior: 2, indexLeaf: 10, tableLeaf: 13 };
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0];

export function* allCells(pages: Pages): Generator<Cell> {
  // The first page holds only the schema.
  for (let number = 2; number <= pages.count; number++) {
    const page = pages.page(number);
    if (!Object.values(KINDS).includes(page[0]!)) continue;
    const start = page[0] === KINDS.indexInterior ? 12 : 8;
    const end = Math.min(start + 2 * page.readUInt16BE(3), page.length);
    for (let pointer = start; pointer < end; pointer += 2) {
      const cell = cellAt(pages, number, page.readUInt16BE(pointer), page);
      if (cell) yield cell;
    }
  }
}

export function cellAt(
  pages: Pages,
  number: number,
  offset: number,
  page = pages.page(number),
): Cell | undefined {
  const isRow = page[0] === KINDS.tableLeaf;
  const cursor = new Cursor(page, offset + (page[0] === KINDS.indexInterior ? 4 : 0));
  const bytes = cursor.varint();
  const rowid = isRow ? cursor.varint() : undefined;
  const start = cursor.at;
  const end = start + localBytes(bytes, pages.size, isRow);
  const headerEnd = start + cursor.varint();
  if (!(headerEnd <= end && end + (end - start < bytes ? 4 : 0) <= page.length)) return undefined;
  const types: number[] = [];
  while (cursor.at < headerEnd) types.push(cursor.varint());
  const stated = types.reduce((sum, type) => sum + bytesOf(type), headerEnd - start);
  if (types.length === 0 || stated !== bytes || bytes > pages.count * pages.size) return undefined;
  return {
    page: number,
    offset,
    rowid,
    shape: types.map(letterOf).join(""),
    columns() {
      const local = page.subarray(start, end);
      const record =
        local.length === bytes ? local : withOverflow(pages, local, page.readUInt32BE(end), bytes);
      return record && decode(record, headerEnd - start, types);
    },
  };
}

/** How much of a record lies on its own page. */
function localBytes(bytes: number, pageSize: number, isRow: boolean): number {
  const share = (of: number): number => Math.floor(((pageSize - 12) * of) / 255) - 23;
  const [least, most] = [share(32), isRow ? pageSize - 35 : share(64)];
  if (bytes <= most) return bytes;
  const fitting = least + ((bytes - least) % (pageSize - 4));
  return fitting <= most ? fitting : least;
}

function withOverflow(pages: Pages, local: Buffer, first: number, bytes: number): Buffer | undefined {
  const parts = [local];
  for (let [next, left] = [first, bytes - local.length]; left > 0; left -= pages.size - 4) {
    if (next < 2 || next > pages.count) return undefined;
    const page = pages.page(next);
    parts.push(page.subarray(4));
    next = page.readUInt32BE(0);
  }
  return Buffer.concat(parts, bytes);
}

function decode(record: Buffer, start: number, types: readonly number[]): CellValue[] | undefined {
  const columns: CellValue[] = [];
  for (const type of types) {
    const value = record.subarray(start, (start += bytesOf(type)));
    const letter = letterOf(type);
    // No text is stored with a NUL in it, so this is a page that was wiped.
    if (letter === "t" && value.includes(0)) return undefined;
    if (letter === "i") columns.push(integerOf(value, type));
    else columns.push(letter === "t" ? value.toString() : null);
  }
  return columns;
}

function integerOf(value: Buffer, type: number): number {
  // The types 8 and 9 stand for zero and one.
  if (value.length === 0) return type - 8;
  return value.length === 8 ? Number(value.readBigInt64BE()) : value.readIntBE(0, value.length);
}

function bytesOf(type: number): number {
  return type < 12 ? (INTEGER_BYTES[type] ?? Number.NaN) : Math.floor((type - 12) / 2);
}

function letterOf(type: number): string {
  if (type === 0) return "n";
  if (type < 10 && type !== 7) return "i";
  return type >= 13 && type % 2 === 1 ? "t" : "o";
}

class Cursor {
  at: number;
  readonly #bytes: Buffer;

  constructor(bytes: Buffer, at: number) {
    this.#bytes = bytes;
    this.at = at;
  }

  /** Not a number if it runs off the page, or is larger than any that a store holds. */
  varint(): number {
    for (let [value, length] = [0, 0]; length < 8 && this.at < this.#bytes.length; length++) {
      const byte = this.#bytes[this.at++]!;
      value = value * 128 + (byte & 0x7f);
      if (byte < 0x80) return value;
    }
    return Number.NaN;
  }
}
