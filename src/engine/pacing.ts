import { setTimeout } from "node:timers/promises";

// Bulk work goes in transactions of a fraction of a second, so that other agents can write meanwhile.

export const BATCH_ENTRIES = 4096;
export const BATCH_CHARACTERS = 2_000_000;

/** Longer than a waiting writer sleeps between its tries for the lock. */
const REST_MS = 6;

export function rest(): Promise<void> {
  return setTimeout(REST_MS);
}

/** `sizeOf` gives an item's characters. */
export async function* inBatches<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  sizeOf: (item: Item) => number,
  most = BATCH_CHARACTERS,
): AsyncGenerator<Item[]> {
  let [batch, characters] = [[] as Item[], 0];
  for await (const item of items) {
    characters += sizeOf(item);
    if (batch.push(item) < BATCH_ENTRIES && characters < most) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
