import { posix } from "node:path";
import { crc32 } from "node:zlib";
import { messageOf, RookeryError } from "../../../core/errors.js";
import { type HeldSource, isClutter, requireBounded, requireFew } from "./held.js";
import type { Scratch } from "./scratch.js";

// Entries are streamed from the archive. None is ever written under its own name, so none can land elsewhere.

export const ZIP_HEADERS = ["PK\x03\x04", "PK\x05\x06"];

/** A zip in the zip is opened too, as if its files lay beside it. */
export async function listZip(path: string, size: number, scratch: Scratch): Promise<HeldSource[]> {
  const files: HeldSource[] = [];
  let unpacked = 0;
  const admit = (file: HeldSource): void => {
    requireBounded((unpacked += file.size), size, path);
    requireFew(files.push(file), path);
  };
  try {
    for await (const file of entriesOf(path, scratch)) admit(file);
    for (const inner of files.filter(isZip)) {
      const copy = await scratch.copyOf(inner);
      for await (const file of entriesOf(copy, scratch))
        admit({ ...file, name: posix.join(posix.dirname(inner.name), file.name) });
      scratch.unlink(copy);
    }
  } catch (cause) {
    if (cause instanceof RookeryError) throw cause;
    throw new RookeryError(
      "invalid_input",
      `${path} cannot be read as a zip (${messageOf(cause)}).`,
      "Download or export it again.",
      { cause },
    );
  }
  return withoutTop(files.filter((file) => !isZip(file)));
}

function isZip({ name }: HeldSource): boolean {
  return /\.zip$/i.test(name);
}

async function* entriesOf(path: string, scratch: Scratch): AsyncGenerator<HeldSource> {
  const { yauzl } = await import("../formats/libraries.js");
  const zip = scratch.closing(await yauzl.openPromise(path, { autoClose: false }));
  for await (const entry of zip.eachEntry()) {
    const name = posix.normalize(entry.fileName);
    if (name.endsWith("/") || name.split("/").some(isClutter)) continue;
    yield {
      name,
      size: entry.uncompressedSize,
      modifiedAt: entry.getLastModDate().toISOString(),
      async *chunks() {
        // The library holds an entry to its declared size, but leaves the checksum to its callers.
        let sum = 0;
        for await (const chunk of await zip.openReadStreamPromise(entry)) {
          sum = crc32(chunk as Buffer, sum);
          yield chunk as Buffer;
        }
        if (sum !== entry.crc32) throw new Error("its checksum is wrong");
      },
    };
  }
}

function withoutTop(files: HeldSource[]): HeldSource[] {
  const top = files[0]?.name.replace(/\/.*/s, "/") ?? "";
  if (!top.endsWith("/") || !files.every(({ name }) => name.startsWith(top))) return files;
  return files.map((file) => ({ ...file, name: file.name.slice(top.length) }));
}
