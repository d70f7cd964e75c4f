import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { messageOf, RookeryError } from "../../../../core/errors.js";
import { clip, oneLine } from "../../../../core/text.js";
import { graphIn } from "./model-files.js";
import { loadRuntime, type ModelSession, type Runtime, type Tokenizer } from "./runtime.js";

const MOST_TOKENS = 256;
const MOST_QUERY_TOKENS = 64;
const MOST_THREADS = 4;

/** A model in this process. It runs one text at a time, so that a vector never depends on what it was batched with. */
export class LocalModel {
  readonly #runtime: Runtime;
  readonly #session: ModelSession;
  readonly #tokenizer: Tokenizer;
  readonly #poolsFirst: boolean;

  private constructor(runtime: Runtime, session: ModelSession, folder: string) {
    const json = (name: string): Record<string, unknown> =>
      existsSync(join(folder, name))
        ? (JSON.parse(readFileSync(join(folder, name), "utf8").replace(/^\ufeff/, "")) as Record<
            string,
            unknown
          >)
        : {};
    this.#runtime = runtime;
    this.#session = session;
    this.#tokenizer = new runtime.Tokenizer(json("tokenizer.json"), json("tokenizer_config.json"));
    this.#poolsFirst = json("1_Pooling/config.json").pooling_mode_cls_token === true;
  }

  static async load(folder: string): Promise<LocalModel> {
    const runtime = loadRuntime();
    const options = {
      intraOpNumThreads: Math.min(MOST_THREADS, availableParallelism()),
      interOpNumThreads: 1,
      logSeverityLevel: 4,
      extra: { session: { force_spinning_stop: "1" } },
    };
    const graph = await graphIn(folder);
    try {
      // A converted copy that is damaged can be made again.
      const session = await runtime.InferenceSession.create(graph, options).catch(async () =>
        runtime.InferenceSession.create(await graphIn(folder, true), options),
      );
      return new LocalModel(runtime, session, folder);
    } catch (cause) {
      throw failure(`The model in ${folder} cannot be loaded`, cause);
    }
  }

  /** The sum of its tokens' states, which points where their mean does. Chinese or code may take several runs. */
  async embed(text: string): Promise<Float32Array> {
    const ids = this.#tokens(text, Infinity);
    const inner = ids.slice(1, -1);
    const size = Math.ceil(inner.length / Math.ceil(inner.length / (MOST_TOKENS - 2)));
    let sum: Float32Array | undefined;
    for (let start = 0; !sum || start < inner.length; start += size) {
      const part =
        ids.length > MOST_TOKENS ? [ids[0]!, ...inner.slice(start, start + size), ids.at(-1)!] : ids;
      const { data, dims } = await this.#run(part, MOST_TOKENS);
      sum ??= new Float32Array(dims.at(-1)!);
      for (let at = 0; at < (this.#poolsFirst ? sum.length : data.length); at++)
        sum[at % sum.length]! += data[at]!;
    }
    return sum;
  }

  async judge(query: string, passage: string): Promise<number> {
    const asked = this.#tokens(query, MOST_QUERY_TOKENS);
    return (
      await this.#run([...asked, ...this.#tokens(passage, MOST_TOKENS - asked.length).slice(1)], asked.length)
    ).data[0]!;
  }

  /** The closing token stays when the rest is cut. */
  #tokens(text: string, most: number): number[] {
    const { ids } = this.#tokenizer.encode(text.toWellFormed());
    return ids.length > most ? [...ids.slice(0, most - 1), ids.at(-1)!] : ids;
  }

  /** `second` is where the second of two texts starts. */
  async #run(
    ids: readonly number[],
    second: number,
  ): Promise<{ data: Float32Array; dims: readonly number[] }> {
    const values: Record<string, ((at: number) => number) | undefined> = {
      input_ids: (at) => ids[at]!,
      attention_mask: () => 1,
      token_type_ids: (at) => Number(at >= second),
      position_ids: (at) => at,
    };
    const { inputNames, outputNames } = this.#session;
    try {
      const inputs = inputNames.map((name) => [
        name,
        new this.#runtime.Tensor(
          "int64",
          BigInt64Array.from(ids, (_, at) => BigInt(values[name]!(at))),
          [1, ids.length],
        ),
      ]);
      const outputs = await this.#session.run(Object.fromEntries(inputs) as Record<string, unknown>);
      return outputs.sentence_embedding ?? outputs[outputNames[0]!]!;
    } catch (cause) {
      throw failure("The model failed", cause);
    }
  }
}

function failure(what: string, cause: unknown): RookeryError {
  return new RookeryError(
    "invalid_input",
    `${what}: ${clip(oneLine(messageOf(cause)), 300)}.`,
    "`rookery doctor` checks its files.",
    { cause },
  );
}
