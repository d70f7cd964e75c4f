import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { describeBytes } from "../../../core/limits.js";
import { type HeldSource, requireBounded } from "./held.js";

/** Four bytes can stand for 128 KiB, and the decoder cannot be paused, so it is fed little at a time. */
const ZSTD_STEP_BYTES = 512;
/** The most that `zstd` itself takes unasked. The decoder moves its whole window for each block. */
const ZSTD_WINDOW_BYTES = 128 * 1024 * 1024;

/** What a `.gz` or a `.zst` holds. It fails as soon as that is too much for the file's size. */
export async function* unpacked(
  held: HeldSource,
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const pieces = /\.zst$/i.test(held.name) ? fromZstd(chunks) : pipeline(chunks, createGunzip(), () => {});
  let bytes = 0;
  for await (const piece of pieces as AsyncIterable<Uint8Array>) {
    requireBounded((bytes += piece.length), held.size, held.name);
    yield piece;
  }
}

async function* fromZstd(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { ZstdDecoder } = await import("../formats/libraries.js");
  const blocks: Uint8Array[] = [];
  const decoder = new ZstdDecoder((block) => {
    // The library has no limit of its own, and tells the size only in this field.
    const window = (decoder as unknown as { s?: { e?: number } }).s?.e ?? 0;
    if (window > ZSTD_WINDOW_BYTES) throw new Error(`its window is over ${describeBytes(ZSTD_WINDOW_BYTES)}`);
    blocks.push(block);
  });
  function* fed(bytes: Uint8Array, isLast = false): Generator<Uint8Array> {
    try {
      decoder.push(bytes, isLast);
    } finally {
      // What came before a fault counts, as it does in a `.gz`.
      yield* blocks.splice(0);
    }
  }
  for await (const chunk of chunks)
    for (let start = 0; start < chunk.length; start += ZSTD_STEP_BYTES)
      yield* fed(chunk.subarray(start, start + ZSTD_STEP_BYTES));
  yield* fed(new Uint8Array(), true);
}
