import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { digest } from "../../../../core/digest.js";
import { messageOf, RookeryError } from "../../../../core/errors.js";
import type { Progress } from "../../../../engine/operation.js";
import { writeAtomically } from "../../../../machine/atomic-write.js";
import { alone, cacheFolder } from "./cache.js";
import type { ListedModel } from "./catalog.js";
import { download, hasSize, isWhole, sha256Of } from "./download.js";

// Where a model's files lie: fetched into the cache, or in a folder of the user's.

const GRAPHS = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
const WEIGHTS = "model.safetensors";

export function folderOf({ repository, revision }: ListedModel): string {
  return join(cacheFolder(), "models", `${basename(repository)}-${revision.slice(0, 12)}`);
}

/** Fetches what is missing or damaged. */
export async function fetchModel(listed: ListedModel, progress: Progress): Promise<void> {
  const folder = folderOf(listed);
  const broken = await damagedFiles(listed);
  if (broken.length === 0) return;
  await alone(folder, async () => {
    for (const file of listed.files)
      if (!(await isWhole(folder, file))) await download(listed, file, folder, progress);
  });
}

export async function damagedFiles(listed: ListedModel): Promise<string[]> {
  const folder = folderOf(listed);
  const damaged = [];
  for (const file of listed.files) if (!(await isWhole(folder, file))) damaged.push(join(folder, file.name));
  return damaged;
}

/** By their sizes, which is quick enough for every load. */
export function requireFiles(listed: ListedModel): void {
  const wrong = listed.files.find((file) => !hasSize(folderOf(listed), file));
  if (wrong) throw brokenFile(join(folderOf(listed), wrong.name));
}

export function brokenFile(path: string): RookeryError {
  return new RookeryError(
    "not_found",
    `The model's file ${path} is ${existsSync(path) ? "damaged" : "missing"}.`,
    "`rookery semantic on` fetches it.",
  );
}

/** The file with the weights, and what changes when that does. */
export function weightsIn(folder: string): { path: string; stamp: string } {
  const path = [...GRAPHS, WEIGHTS].map((name) => join(folder, name)).find(existsSync);
  if (path === undefined || !existsSync(join(folder, "tokenizer.json")))
    throw new RookeryError(
      "not_found",
      `${folder} holds no model.`,
      `It needs tokenizer.json, and model.onnx or a BERT's ${WEIGHTS} and config.json.`,
    );
  const { size, mtimeMs } = statSync(path);
  return { path, stamp: digest([path, size, mtimeMs]) };
}

/** Weights that are converted are not what runs, and take seconds to read, so their checksum is noted. */
export async function checksumOf({ path, stamp }: { path: string; stamp: string }): Promise<string> {
  if (!path.endsWith(WEIGHTS)) return sha256Of(path);
  const note = join(cacheFolder(), "converted", `${stamp}.sha256`);
  if (existsSync(note)) return readFileSync(note, "utf8");
  const checksum = await sha256Of(path);
  writeAtomically(note, checksum);
  return checksum;
}

/** Weights alone are converted once, into the cache. With `anew` they are converted again. */
export async function graphIn(folder: string, anew = false): Promise<string> {
  const { path, stamp } = weightsIn(folder);
  if (!path.endsWith(WEIGHTS)) return path;
  const converted = join(cacheFolder(), "converted", `${stamp}.onnx`);
  if (existsSync(converted) && !anew) return converted;
  try {
    writeAtomically(converted, (await import("./bert.js")).bertToOnnx(folder));
  } catch (cause) {
    throw new RookeryError(
      "invalid_input",
      `${path} cannot be used: ${messageOf(cause)}.`,
      "Choose another model.",
      { cause },
    );
  }
  return converted;
}
