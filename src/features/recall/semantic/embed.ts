import { digest } from "../../../core/digest.js";
import { hasCode, RookeryError } from "../../../core/errors.js";
import { sameJson } from "../../../core/objects.js";
import type { Context } from "../../../engine/operation.js";
import { isLatin, passagesOf } from "../../../search/embedded-text.js";
import type { Corpus } from "../../../search/search-index.js";
import type { Snapshot, VectorSpace } from "../../../store/port.js";
import type { Recallable } from "../../memory/index.js";
import { recallableOf } from "../recallable.js";
import type { Embedder } from "./port.js";
import { PROBE } from "./space.js";

// The model runs between transactions, so that no write ever waits for it.

export interface Round {
  readonly embedder: Embedder;
  readonly corpus: (snapshot: Snapshot) => Promise<Corpus>;
  readonly passages: number;
  /** A record that is longer than the round is left for another. */
  readonly strict?: boolean;
  readonly waitMs: number;
}

interface Item {
  readonly id: string;
  readonly passages: readonly string[];
  readonly digest: string;
  vectors: readonly Float32Array[];
}

const TEXTS_IN_A_CALL = 16;

/** Embeds the latest records that lack vectors. `pending` is what was left before it. */
export async function embedRound(
  context: Context,
  round: Round,
  space: VectorSpace,
): Promise<{ embedded: number; refused: number; pending: number }> {
  const { embedder, passages: room } = round;
  const { items, pending } = await context.read(async (snapshot) => {
    const { count, documents } = await (await round.corpus(snapshot)).unembedded(room);
    const taken: Item[] = [];
    let used = 0;
    for (const record of documents.length > 0 ? await snapshot.documents(documents) : []) {
      const item = itemOf(recallableOf(record), embedder);
      item.vectors = await snapshot.vectorsOf(item.digest);
      const cost = lacksVectors(item) ? item.passages.length : 0;
      if (used + cost > room && (round.strict || used > 0)) continue;
      taken.push(item);
      used += cost;
    }
    return { items: taken, pending: count };
  });
  if (items.length === 0) return { embedded: 0, refused: 0, pending };

  const refused = await fill(context, round, space, items.filter(lacksVectors));
  const embedded = await context.store.write(async (transaction) => {
    if (!sameJson(await transaction.vectorSpace(), space)) return 0;
    const { lengths } = await round.corpus(transaction);
    const records = [];
    for (const { id } of items) records.push(await transaction.record(id));
    let stored = 0;
    for (const [index, record] of records.entries()) {
      const item = items[index]!;
      // It may have been revised, forgotten or purged while the model ran.
      if (!record || !lengths[record.number] || itemOf(recallableOf(record), embedder).digest !== item.digest)
        continue;
      await transaction.putVectors(record, item.digest, item.vectors);
      stored += 1;
    }
    return stored;
  });
  return { embedded, refused, pending };
}

function lacksVectors({ vectors, passages }: Item): boolean {
  return vectors.length < passages.length;
}

export function itemOf(memory: Recallable, { id, latinOnly }: Embedder): Item {
  const passages = passagesOf(memory.content).filter((passage) => !latinOnly || isLatin(passage));
  return { id: memory.id, passages, digest: digest([id, passages]), vectors: [] };
}

/** Gives how many the model refused. Those keep no vector, and are still found by their words. */
async function fill(
  context: Context,
  round: Round,
  space: VectorSpace,
  items: readonly Item[],
): Promise<number> {
  const { embedder, waitMs } = round;
  const texts = [...new Set(items.flatMap(({ passages }) => passages))];
  const known = new Map<string, Float32Array>();
  const vectorsOf = async (some: readonly string[]): Promise<Float32Array[]> => {
    const vectors = await embedder.embed(some, waitMs);
    if (vectors.every(({ length }) => length === space.dimensions)) return vectors;
    throw new RookeryError(
      "invalid_input",
      "The model's vectors have changed their size.",
      "Run `rookery semantic on` to embed everything anew.",
    );
  };
  const embed = async (some: readonly string[]): Promise<void> => {
    if (context.isClosing())
      throw new RookeryError(
        "wrong_state",
        "This Rookery was closed while it embedded.",
        "The next catch-up goes on from there.",
      );
    try {
      for (const [index, vector] of (await vectorsOf(some)).entries()) known.set(some[index]!, vector);
    } catch (error) {
      if (!hasCode(error, "invalid_input")) throw error;
      if (some.length > 1) for (const text of some) await embed([text]);
      // Only a model that works can show the text to be at fault.
      else await vectorsOf([PROBE]);
    }
  };
  for (let start = 0; start < texts.length; start += TEXTS_IN_A_CALL)
    await embed(texts.slice(start, start + TEXTS_IN_A_CALL));
  for (const item of items) item.vectors = item.passages.flatMap((passage) => known.get(passage) ?? []);
  return items.filter(({ vectors }) => vectors.length === 0).length;
}
