import { digest } from "../../core/digest.js";
import { hasCode, RookeryError } from "../../core/errors.js";
import { sameJson } from "../../core/objects.js";
import { isLatin, passagesOf } from "../../recall/embedded-text.js";
import type { Corpus } from "../../recall/search-index.js";
import type { Snapshot, StoredRecord, VectorSpace } from "../../store/port.js";
import type { Context } from "../operation.js";
import { recallableOf } from "../scope.js";
import type { Embedder, ModelChoice } from "./port.js";
import { isSameModel, semanticSetting } from "./setting.js";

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
export const PROBE = "A sentence that any model can read.";

/** Makes the store's vectors those of this model, which drops any others. False if another has been chosen meanwhile. */
export async function enterSpace(
  { store }: Context,
  choice: ModelChoice,
  space: VectorSpace,
): Promise<boolean> {
  if (sameJson(await store.read((snapshot) => snapshot.vectorSpace()), space)) return true;
  return store.write(async (transaction) => {
    if (!isSameModel(await semanticSetting(transaction), choice)) return false;
    if (!sameJson(await transaction.vectorSpace(), space)) await transaction.resetVectors(space);
    return true;
  });
}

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
      const item = itemOf(record, embedder);
      item.vectors = await snapshot.vectorsOf(item.digest);
      const cost = item.vectors.length > 0 ? 0 : item.passages.length;
      if (used + cost > room && (round.strict || used > 0)) continue;
      taken.push(item);
      used += cost;
    }
    return { items: taken, pending: count };
  });
  if (items.length === 0) return { embedded: 0, refused: 0, pending };

  const refused = await fill(
    context,
    round,
    items.filter(({ vectors, passages }) => vectors.length < passages.length),
  );
  if (items.some(({ vectors }) => vectors.some(({ length }) => length !== space.dimensions)))
    throw new RookeryError(
      "wrong_state",
      "The model's vectors have changed their size.",
      "Run `rookery semantic on` to embed everything anew.",
    );
  const embedded = await context.store.write(async (transaction) => {
    if (!sameJson(await transaction.vectorSpace(), space)) return 0;
    const { lengths } = await round.corpus(transaction);
    const records = [];
    for (const { id } of items) records.push(await transaction.record(id));
    let stored = 0;
    for (const [index, record] of records.entries()) {
      const item = items[index]!;
      // It may have been revised, forgotten or purged while the model ran.
      if (!record || !lengths[record.number] || itemOf(record, embedder).digest !== item.digest) continue;
      await transaction.putVectors(record, item.digest, item.vectors);
      stored += 1;
    }
    return stored;
  });
  return { embedded, refused, pending };
}

function itemOf(record: StoredRecord, { id, latinOnly }: Embedder): Item {
  const passages = passagesOf(recallableOf(record).content).filter(
    (passage) => !latinOnly || isLatin(passage),
  );
  return { id: record.state.id, passages, digest: digest([id, passages]), vectors: [] };
}

/** Gives how many the model refused. Those keep no vector, and are still found by their words. */
async function fill(context: Context, round: Round, items: readonly Item[]): Promise<number> {
  const { embedder, waitMs } = round;
  const texts = [...new Set(items.flatMap(({ passages }) => passages))];
  const known = new Map<string, Float32Array>();
  const embed = async (some: readonly string[]): Promise<void> => {
    if (context.isClosing())
      throw new RookeryError(
        "wrong_state",
        "This Rookery was closed while it embedded.",
        "The next catch-up goes on from there.",
      );
    try {
      for (const [index, vector] of (await embedder.embed(some, waitMs)).entries())
        known.set(some[index]!, vector);
    } catch (error) {
      if (!hasCode(error, "invalid_input")) throw error;
      if (some.length > 1) for (const text of some) await embed([text]);
      // Only a model that works can show the text to be at fault.
      else await embedder.embed([PROBE], waitMs);
    }
  };
  for (let start = 0; start < texts.length; start += TEXTS_IN_A_CALL)
    await embed(texts.slice(start, start + TEXTS_IN_A_CALL));
  for (const item of items) item.vectors = item.passages.flatMap((passage) => known.get(passage) ?? []);
  return items.filter(({ vectors }) => vectors.length === 0).length;
}
