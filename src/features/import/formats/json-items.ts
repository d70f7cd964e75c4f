import { messageOf } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import { asRead, piecesOf, type Reading, unreadableFile } from "./files.js";
import type { SourceFile } from "./source.js";

/** The items of a file that is one JSON array. Only one is held at a time, so the file may be of any size. */
export async function* jsonItems(file: SourceFile, reading?: Reading): AsyncGenerator {
  const { JSONParser } = await import("./libraries.js");
  const parser = new JSONParser({ paths: ["$.*"], keepStack: false });
  const items: unknown[] = [];
  let [count, held] = [0, 0];
  let failure: unknown;
  parser.onValue = ({ value }) => void items.push(asRead(value, reading, file.onUnpaired));
  parser.onError = (error) => void (failure ??= error);
  const broken = (problem: string): Error =>
    unreadableFile(file, `${problem} at item ${count + 1}`, "Mend it there, or export it again.");

  for await (const piece of piecesOf(file)) {
    parser.write(piece);
    held = items.length > 0 ? 0 : held + piece.length;
    count += items.length;
    yield* items.splice(0);
    if (failure) throw broken(`is not JSON (${messageOf(failure)})`);
    if (held > LIMITS.import.wholeBytes)
      throw broken(`has over ${describeBytes(LIMITS.import.wholeBytes)} in one place`);
  }
  if (!parser.isEnded) throw broken("breaks off");
}
