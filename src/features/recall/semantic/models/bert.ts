import { readFileSync } from "node:fs";
import { join } from "node:path";
import { OnnxGraph } from "./onnx-graph.js";

// Many models are published as weights alone. Those of the BERT family all have one shape, which is written out here.

interface Config {
  readonly model_type?: string;
  readonly hidden_act?: string;
  readonly num_hidden_layers: number;
  readonly num_attention_heads: number;
  readonly layer_norm_eps: number;
}

interface Tensor {
  readonly shape: readonly number[];
  readonly values: Float32Array;
}

/** Seven bits, since eight overflow on processors without VNNI. */
const LARGEST_WEIGHT = 63;

/** From `model.safetensors` and `config.json`, with its weights as bytes. It gives each token's state, or a classifier's score. */
export function bertToOnnx(folder: string): Uint8Array {
  const config = JSON.parse(readFileSync(join(folder, "config.json"), "utf8")) as Config;
  if (config.model_type !== "bert" || config.hidden_act !== "gelu")
    throw new Error("it is no plain BERT, so it needs a model.onnx");
  const { tensor, has } = safetensorsIn(readFileSync(join(folder, "model.safetensors")));
  const graph = new OnnxGraph();
  const floats = (name: string): string => graph.constant(tensor(name).shape, tensor(name).values);
  const sum = (...terms: string[]): string => terms.reduce((a, b) => graph.node("Add", [a, b]));
  const normal = (input: string, name: string): string =>
    graph.node(
      "LayerNormalization",
      [input, floats(`${name}.LayerNorm.weight`), floats(`${name}.LayerNorm.bias`)],
      { epsilon: config.layer_norm_eps },
    );
  const dense = (input: string, name: string): string => {
    const { bytes, scales, rows, columns } = quantised(tensor(`${name}.weight`), LARGEST_WEIGHT, true);
    const weights = [
      graph.constant([columns, rows], bytes),
      graph.constant([rows], scales),
      graph.constant([rows], new Int8Array(rows)),
    ];
    return graph.node("DynamicQuantizeMatMul", [input, ...weights, floats(`${name}.bias`)]);
  };
  const lookUp = (name: string, input: string): string => {
    const { bytes, scales, rows, columns } = quantised(
      tensor(`embeddings.${name}_embeddings.weight`),
      127,
      false,
    );
    const ids = graph.input(input);
    const found = graph.node("Cast", [graph.node("Gather", [graph.constant([rows, columns], bytes), ids])], {
      to: 1,
    });
    return graph.node("Mul", [found, graph.node("Gather", [graph.constant([rows, 1], scales), ids])]);
  };

  let state = normal(
    sum(
      lookUp("word", "input_ids"),
      lookUp("token_type", "token_type_ids"),
      lookUp("position", "position_ids"),
    ),
    "embeddings",
  );
  for (let number = 0; number < config.num_hidden_layers; number++) {
    const layer = `encoder.layer.${number}`;
    const projections = ["query", "key", "value"].map((part) =>
      dense(state, `${layer}.attention.self.${part}`),
    );
    const attended = graph.node("MultiHeadAttention", projections, { num_heads: config.num_attention_heads });
    state = normal(
      sum(state, dense(attended, `${layer}.attention.output.dense`)),
      `${layer}.attention.output`,
    );
    const widened = graph.node("Gelu", [dense(state, `${layer}.intermediate.dense`)]);
    state = normal(sum(state, dense(widened, `${layer}.output.dense`)), `${layer}.output`);
  }
  if (!has("classifier.weight")) return graph.model(state);
  const first = graph.node("Gather", [state, graph.constant([], BigInt64Array.of(0n))], { axis: 1 });
  return graph.model(dense(graph.node("Tanh", [dense(first, "pooler.dense")]), "classifier"));
}

/** The length of a JSON header, the header, then the data. */
function safetensorsIn(file: Buffer): { tensor: (name: string) => Tensor; has: (name: string) => boolean } {
  const start = 8 + Number(file.readBigUInt64LE(0));
  const header = JSON.parse(file.toString("utf8", 8, start)) as Record<
    string,
    { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined
  >;
  return {
    has: (name) => name in header,
    tensor(name) {
      const entry = header[name] ?? header[`bert.${name}`];
      if (entry?.dtype !== "F32" || start + entry.data_offsets[1] > file.length)
        throw new Error(`it lacks ${name} in 32-bit floats`);
      const [from, to] = entry.data_offsets;
      return {
        shape: entry.shape,
        values: new Float32Array(new Uint8Array(file.subarray(start + from, start + to)).buffer),
      };
    },
  };
}

/** With a scale for each row. */
function quantised(
  { shape: [rows = 0, columns = 0], values }: Tensor,
  largest: number,
  transposed: boolean,
): { bytes: Int8Array; scales: Float32Array; rows: number; columns: number } {
  const [bytes, scales] = [new Int8Array(values.length), new Float32Array(rows)];
  for (let row = 0; row < rows; row++) {
    let most = 1e-9;
    for (let column = 0; column < columns; column++)
      most = Math.max(most, Math.abs(values[row * columns + column]!));
    scales[row] = most / largest;
    for (let column = 0; column < columns; column++)
      bytes[transposed ? column * rows + row : row * columns + column] = Math.round(
        values[row * columns + column]! / scales[row]!,
      );
  }
  return { bytes, scales, rows, columns };
}
