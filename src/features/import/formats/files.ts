import { hasCode, messageOf, RookeryError } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import { withoutPrivateIn } from "../../../core/secrets/private.js";
import type { Entry } from "./entry.js";
import type { SourceFile } from "./source.js";

// How readers get at a file's text. All of it is UTF-8, with or without a byte order mark.
// Private parts are left out here, before a reader can split one up or make a title of it.

const LINE_FEED = 10;
const SNIFFED_BYTES = 64 * 1024;

export type SourceLine = { readonly place: string; readonly number: number } & (
  | { readonly value: unknown; readonly problem?: undefined }
  | { readonly value?: undefined; readonly problem: string }
);

/** With the private parts: for a conversation, which needs them to know their repeats, and for Rookery's own events. */
export type Reading = "verbatim";

export function unreadableFile(
  file: Pick<SourceFile, "name">,
  problem: string,
  nextStep: string,
): RookeryError {
  return new RookeryError("invalid_input", `${file.name} ${problem}.`, nextStep);
}

export function notUtf8(file: Pick<SourceFile, "name">): RookeryError {
  const inExcel = /\.(?:csv|tsv|txt)$/i.test(file.name) ? ' In Excel, that is "CSV UTF-8".' : "";
  return unreadableFile(file, "is not UTF-8", `Save it as UTF-8.${inExcel}`);
}

/** For telling formats apart. It never throws, and may end in the middle of anything. */
export async function startOf(file: SourceFile, bytes = SNIFFED_BYTES): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of file.bytes()) {
      chunks.push(chunk);
      if ((size += chunk.length) >= bytes) break;
    }
  } catch (error) {
    if (!hasCode(error, "invalid_input")) throw error;
  }
  return new TextDecoder().decode(Buffer.concat(chunks).subarray(0, bytes));
}

export async function* piecesOf(file: SourceFile): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decoded = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw notUtf8(file);
    }
  };
  for await (const chunk of file.bytes()) yield decoded(chunk);
  yield decoded();
}

/** The whole text, with line feeds for its line endings. */
export async function textOf(file: SourceFile): Promise<string> {
  return withoutPrivateIn(await verbatimTextOf(file), file.onUnpaired);
}

export async function verbatimTextOf(file: SourceFile): Promise<string> {
  let text = "";
  for await (const piece of piecesOf(file)) {
    text += piece;
    if (text.length > LIMITS.import.wholeBytes)
      throw unreadableFile(file, `is over ${describeBytes(LIMITS.import.wholeBytes)}`, "Split it.");
  }
  return text.replace(/\r\n?/g, "\n");
}

export async function jsonOf(file: SourceFile, reading?: Reading): Promise<unknown> {
  const text = await verbatimTextOf(file);
  try {
    return asRead(JSON.parse(text), reading, file.onUnpaired);
  } catch (error) {
    // The parser quotes the text around the fault, which may be private.
    const cause = messageOf(error).replace(/, (?:\.{3})?".*/s, "");
    throw unreadableFile(file, `is not JSON (${cause})`, "Export it again.");
  }
}

export function asRead(value: unknown, reading: Reading | undefined, onUnpaired?: () => void): unknown {
  return reading === "verbatim" ? value : withoutPrivateIn(value, onUnpaired);
}

/** Split at line feeds only, since JSON may hold other separators. A bad line spoils no other. */
export async function* jsonLines(file: SourceFile, reading?: Reading): AsyncGenerator<SourceLine> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let [parts, size, number] = [[] as Uint8Array[], 0, 0];
  const take = (part: Uint8Array): void => {
    if ((size += part.length) > LIMITS.import.lineBytes) parts = [];
    else parts.push(part);
  };
  const finish = (isLast: boolean): SourceLine | undefined => {
    const [bytes, isTooLong] = [
      parts.length === 1 ? parts[0] : Buffer.concat(parts),
      size > LIMITS.import.lineBytes,
    ];
    [parts, size] = [[], 0];
    const where = { place: `${file.name}, line ${++number}`, number };
    if (isTooLong)
      return { ...where, problem: `The line is over ${describeBytes(LIMITS.import.lineBytes)}.` };
    let text: string | undefined;
    try {
      text = decoder.decode(bytes).trim();
      return text === ""
        ? undefined
        : { ...where, value: asRead(JSON.parse(text), reading, () => file.onUnpaired?.(where.place)) };
    } catch {
      if (isLast)
        return {
          ...where,
          problem: "The last line is not whole. If the file is still being written, import it again later.",
        };
      return { ...where, problem: text === undefined ? "The line is not UTF-8." : "The line is not JSON." };
    }
  };
  for await (const chunk of file.bytes()) {
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
      take(chunk.subarray(start, end));
      const line = finish(false);
      if (line) yield line;
    }
    take(chunk.subarray(start));
  }
  const last = finish(true);
  if (last) yield last;
}

/** The entries of one file among many. If it cannot be read, that is named and stops nothing. */
export async function* orUnreadable(file: SourceFile, entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  try {
    yield* entries;
  } catch (error) {
    if (!hasCode(error, "invalid_input")) throw error;
    yield { type: "unreadable", place: file.name, problem: error.message };
  }
}
