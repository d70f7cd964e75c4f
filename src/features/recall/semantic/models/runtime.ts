import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf, RookeryError } from "../../../../core/errors.js";
import { clip, oneLine } from "../../../../core/text.js";
import type { Progress } from "../../../../engine/operation.js";
import { npm } from "../../../../machine/npm.js";
import { alone, cacheFolder } from "./cache.js";
import { RUNTIME } from "./catalog.js";

// The two packages, as far as they are used.

export interface ModelSession {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  run(
    inputs: Record<string, unknown>,
  ): Promise<Record<string, { data: Float32Array; dims: readonly number[] }>>;
}

export interface Tokenizer {
  encode(text: string): { ids: number[] };
}

export interface Runtime {
  readonly InferenceSession: { create(model: string, options: object): Promise<ModelSession> };
  readonly Tensor: new (type: "int64", data: BigInt64Array, dims: readonly number[]) => unknown;
  readonly Tokenizer: new (tokenizer: unknown, config: unknown) => Tokenizer;
}

const READY = "ready";

function runtimeFolder(): string {
  return join(
    cacheFolder(),
    `runtime-${Object.values(RUNTIME).join("-")}-${process.platform}-${process.arch}`,
  );
}

export function loadRuntime(): Runtime {
  const folder = runtimeFolder();
  try {
    if (!existsSync(join(folder, READY))) throw new Error("it is not installed");
    // Otherwise the runtime reports on this machine to its makers.
    process.env.ORT_DISABLE_TELEMETRY = "1";
    const load = createRequire(join(folder, "package.json"));
    return { ...load("onnxruntime-node"), ...load("@huggingface/tokenizers") } as Runtime;
  } catch (cause) {
    throw new RookeryError(
      "not_found",
      `The runtime in ${folder} cannot be loaded: ${clip(oneLine(messageOf(cause)), 200)}.`,
      "Run `rookery semantic on`. Where it has no build, as on an Intel Mac, give an --endpoint.",
      { cause },
    );
  }
}

export async function installRuntime(progress: Progress): Promise<void> {
  const folder = runtimeFolder();
  if (loads()) return;
  await alone(folder, async () => {
    if (loads()) return;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: RUNTIME }));
    const started = Date.now();
    const ticking = setInterval(
      () => progress("Installing the runtime, in seconds", Math.round((Date.now() - started) / 1000)),
      500,
    );
    await npm(folder, [
      "install",
      "--global=false",
      "--prefix",
      folder,
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
    ]).finally(() => clearInterval(ticking));
    // The package holds the binaries of every system, which is most of its size.
    const binaries = join(folder, "node_modules/onnxruntime-node/bin");
    for (const path of readdirSync(binaries, { recursive: true, encoding: "utf8" })) {
      const [, platform, arch, deeper] = path.split(/[/\\]/);
      if (arch && !deeper && (platform !== process.platform || arch !== process.arch))
        rmSync(join(binaries, path), { recursive: true });
    }
    writeFileSync(join(folder, READY), "");
  });
  loadRuntime();
}

function loads(): boolean {
  try {
    return Boolean(loadRuntime());
  } catch {
    return false;
  }
}
