import { RookeryError } from "../../../../core/errors.js";
import type { Embedder, ModelChoice, Models } from "../port.js";
import { EMBEDDERS, type ListedModel, RERANKER } from "./catalog.js";
import { embedAt } from "./endpoint.js";
import { LocalModel } from "./local-model.js";
import {
  brokenFile,
  checksumOf,
  damagedFiles,
  fetchModel,
  folderOf,
  requireFiles,
  weightsIn,
} from "./model-files.js";
import { installRuntime } from "./runtime.js";

const UNKNOWN_SCALE = { floor: 0 };

/** By the stamp of their files, and for all the homes that a process opens. */
const loaded = new Map<string, Promise<{ model: LocalModel; checksum: string }>>();

export const MODELS: Models = {
  names: Object.keys(EMBEDDERS),

  async install(choice, progress) {
    const listed = listedFor(choice);
    if (choice.endpoint === undefined || listed.length > 0) await installRuntime(progress);
    // One that this process has loaded was checked then.
    for (const one of listed) if (!isLoaded(one)) await fetchModel(one, progress);
    if (choice.deep) await load(RERANKER);
  },

  async verify(choice) {
    for (const listed of listedFor(choice))
      for (const path of await damagedFiles(listed)) throw brokenFile(path);
  },

  async embedder({ model: name, endpoint }): Promise<Embedder> {
    if (endpoint !== undefined)
      return {
        id: `${name} at ${endpoint}`,
        unpinned: true,
        scale: UNKNOWN_SCALE,
        embed: async (texts, waitMs) => normalised(await embedAt(endpoint, name, texts, waitMs)),
      };
    const listed = Object.hasOwn(EMBEDDERS, name) ? EMBEDDERS[name] : undefined;
    const { model, checksum } = await load(listed ?? name);
    return {
      id: checksum,
      scale: listed?.scale ?? UNKNOWN_SCALE,
      latinOnly: listed?.latinOnly,
      async embed(texts) {
        const vectors = [];
        for (const text of texts) vectors.push(await model.embed(text));
        return normalised(vectors);
      },
    };
  },

  async judge(query, passages) {
    const { model } = await load(RERANKER);
    const opinions = [];
    for (const passage of passages) opinions.push(await model.judge(query, passage));
    return opinions;
  },
};

function listedFor({ model, endpoint, deep }: ModelChoice): ListedModel[] {
  return [
    ...(endpoint === undefined && Object.hasOwn(EMBEDDERS, model) ? [EMBEDDERS[model]!] : []),
    ...(deep ? [RERANKER] : []),
  ];
}

function isLoaded(listed: ListedModel): boolean {
  try {
    requireFiles(listed);
    return loaded.has(weightsIn(folderOf(listed)).stamp);
  } catch {
    return false;
  }
}

async function load(source: ListedModel | string): Promise<{ model: LocalModel; checksum: string }> {
  if (typeof source !== "string") requireFiles(source);
  const folder = typeof source === "string" ? source : folderOf(source);
  const { path, stamp } = weightsIn(folder);
  const start = async (): Promise<{ model: LocalModel; checksum: string }> => {
    // Damaged weights of the right size would run, and give nonsense.
    const checksum = await checksumOf({ path, stamp });
    if (typeof source !== "string" && checksum !== source.files[0]!.sha256) throw brokenFile(path);
    return { model: await LocalModel.load(folder), checksum };
  };
  if (!loaded.has(stamp)) loaded.set(stamp, start());
  return loaded.get(stamp)!.catch((error: unknown) => {
    loaded.delete(stamp);
    throw error;
  });
}

function normalised(vectors: readonly Float32Array[]): Float32Array[] {
  return vectors.map((vector) => {
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
    if (length > 0 && Number.isFinite(length) && vector.length === vectors[0]!.length)
      return vector.map((value) => value / length);
    throw new RookeryError(
      "invalid_input",
      "The model gave a vector that is empty, or of another size than the rest.",
      "Choose another model.",
    );
  });
}
