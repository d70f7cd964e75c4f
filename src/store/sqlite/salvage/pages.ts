import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { systemCode } from "../../../core/errors.js";

// The layouts of the file and of its WAL are those of https://sqlite.org/fileformat2.html.

const HEADER = { text: "SQLite format 3\0", bytes: 100, pageSize: 16, userVersion: 60 };
const USUAL_PAGE_BYTES = 4096;
const WAL = { magic: 0x377f0682, headerBytes: 32, frameHeaderBytes: 24 };

/** A database's pages as its last commit left them, read without SQLite and with no trust in any of them. */
export class Pages {
  readonly size: number;
  readonly count: number;
  /** Zero if the header is lost. */
  readonly schemaVersion: number;
  readonly #main?: number;
  readonly #wal?: number;
  /** Where in the WAL the latest version of a page starts. */
  readonly #frames = new Map<number, number>();

  constructor(file: string) {
    // The WAL first: a process that closes the database moves its pages to the main file, and deletes it.
    this.#wal = openIfThere(`${file}-wal`);
    this.#main = openIfThere(file);
    const header = read(this.#main, 0, HEADER.bytes);
    const hasHeader = header.toString("latin1", 0, HEADER.text.length) === HEADER.text;
    const stated = header.readUInt16BE(HEADER.pageSize);
    this.size = hasHeader && stated >= 512 && Number.isInteger(Math.log2(stated)) ? stated : USUAL_PAGE_BYTES;
    this.schemaVersion = hasHeader ? header.readUInt32BE(HEADER.userVersion) : 0;
    this.count = this.#readWal() ?? Math.ceil(lengthOf(this.#main) / this.size);
  }

  /** Numbered from one. What lies past the end of the file reads as zeros. */
  page(number: number): Buffer {
    const frame = this.#frames.get(number);
    return frame === undefined
      ? read(this.#main, (number - 1) * this.size, this.size)
      : read(this.#wal, frame, this.size);
  }

  close(): void {
    for (const handle of [this.#main, this.#wal]) if (handle !== undefined) closeSync(handle);
  }

  /** Takes the frames of whole commits. Gives the number of pages after the last, if there is one. */
  #readWal(): number | undefined {
    const header = read(this.#wal, 0, WAL.headerBytes);
    const magic = header.readUInt32BE(0);
    if (magic >>> 1 !== WAL.magic >>> 1 || header.readUInt32BE(8) !== this.size) return undefined;
    const [bigEndian, frameBytes, end] = [
      magic % 2 === 1,
      WAL.frameHeaderBytes + this.size,
      lengthOf(this.#wal),
    ];
    const pending = new Map<number, number>();
    let sums = checksum([0, 0], header.subarray(0, 24), bigEndian);
    let count: number | undefined;
    for (let at = WAL.headerBytes; at + frameBytes <= end; at += frameBytes) {
      const frame = read(this.#wal, at, frameBytes);
      for (const part of [frame.subarray(0, 8), frame.subarray(WAL.frameHeaderBytes)])
        sums = checksum(sums, part, bigEndian);
      if (sums[0] !== frame.readUInt32BE(16) || sums[1] !== frame.readUInt32BE(20)) break;
      pending.set(frame.readUInt32BE(0), at + WAL.frameHeaderBytes);
      // Only the last frame of a commit gives the size of the database.
      if (frame.readUInt32BE(4) === 0) continue;
      count = frame.readUInt32BE(4);
      for (const [page, start] of pending) this.#frames.set(page, start);
      pending.clear();
    }
    return count;
  }
}

function checksum([first, second]: [number, number], data: Buffer, bigEndian: boolean): [number, number] {
  const word = (at: number): number => (bigEndian ? data.readUInt32BE(at) : data.readUInt32LE(at));
  for (let at = 0; at < data.length; at += 8) {
    first = (first + word(at) + second) >>> 0;
    second = (second + word(at + 4) + first) >>> 0;
  }
  return [first, second];
}

function openIfThere(file: string): number | undefined {
  return existsSync(file) ? openSync(file, "r") : undefined;
}

function lengthOf(handle: number | undefined): number {
  return handle === undefined ? 0 : fstatSync(handle).size;
}

function read(handle: number | undefined, start: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  try {
    if (handle !== undefined) readSync(handle, bytes, 0, length, start);
  } catch (error) {
    // A bad sector costs only its own page.
    if (systemCode(error) !== "EIO") throw error;
  }
  return bytes;
}
