import { sameJson } from "../../../core/objects.js";
import type { Context } from "../../../engine/operation.js";
import type { VectorSpace } from "../../../store/port.js";
import type { Embedder, ModelChoice } from "./port.js";
import { isSameModel, semanticSetting } from "./setting.js";

export const PROBE = "A sentence that any model can read.";
const SAMPLE_SIZE = 64;
/** A server's answers to one text vary a little, with its hardware and its batches. */
const LEAST_LIKENESS = 0.97;

/** The stored space if the model is still that one, and else a new one. `vector` is that of `PROBE` if it is unpinned. */
export function spaceOf(
  embedder: Embedder,
  vector: Float32Array,
  stored: VectorSpace | undefined,
): VectorSpace {
  const space = { model: embedder.id, dimensions: vector.length };
  if (!embedder.unpinned) return space;
  const sample = Array.from(vector.subarray(0, SAMPLE_SIZE), (value) => Math.round(value * 10_000) || 0);
  return stored?.model === space.model &&
    stored.dimensions === space.dimensions &&
    isLike(sample, stored.sample ?? [])
    ? stored
    : { ...space, sample };
}

function isLike(a: readonly number[], b: readonly number[]): boolean {
  const product = a.reduce((sum, value, at) => sum + value * (b[at] ?? Number.NaN), 0);
  return product >= LEAST_LIKENESS * Math.hypot(...a) * Math.hypot(...b);
}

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
