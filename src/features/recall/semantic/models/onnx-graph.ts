import { BinaryWriter, WireType } from "./libraries.js";

// The numbers are those of the fields and types in onnx.proto.

type Numbers = Float32Array | Int8Array | BigInt64Array;
type Message = readonly (readonly [
  field: number,
  value: string | number | Float32Array | Uint8Array | Message,
])[];

const [FLOAT, INT8, INT64] = [1, 3, 7];
const CONTRIBUTED = new Set(["DynamicQuantizeMatMul", "MultiHeadAttention", "Gelu"]);

/** Writes an ONNX model with inputs of whole numbers and one output of floats. Each method gives its result's name. */
export class OnnxGraph {
  readonly #fields: Message[number][] = [];

  input(name: string): string {
    this.#fields.push([11, valueInfo(name, INT64)]);
    return name;
  }

  constant(shape: readonly number[], values: Numbers): string {
    const name = `value${this.#fields.length}`;
    const type = values instanceof Float32Array ? FLOAT : values instanceof Int8Array ? INT8 : INT64;
    this.#fields.push([
      5,
      [
        ...shape.map((size) => [1, size] as const),
        [2, type],
        [8, name],
        [9, new Uint8Array(values.buffer, values.byteOffset, values.byteLength)],
      ],
    ]);
    return name;
  }

  node(
    operator: string,
    inputs: readonly string[],
    attributes: Readonly<Record<string, number>> = {},
  ): string {
    const name = `value${this.#fields.length}`;
    const settings = Object.entries(attributes).map(([key, value]): Message[number] => [
      5,
      Number.isInteger(value)
        ? [
            [1, key],
            [3, value],
            [20, 2],
          ]
        : [
            [1, key],
            [2, Float32Array.of(value)],
            [20, 1],
          ],
    ]);
    const domain = CONTRIBUTED.has(operator) ? "com.microsoft" : "";
    this.#fields.push([
      1,
      [...inputs.map((input) => [1, input] as const), [2, name], [4, operator], ...settings, [7, domain]],
    ]);
    return name;
  }

  model(output: string): Uint8Array {
    const graph: Message = [...this.#fields, [2, "model"], [12, valueInfo(output, FLOAT)]];
    return encode([
      [1, 8],
      [7, graph],
      [
        8,
        [
          [1, ""],
          [2, 17],
        ],
      ],
      [
        8,
        [
          [1, "com.microsoft"],
          [2, 1],
        ],
      ],
    ]);
  }
}

function valueInfo(name: string, type: number): Message {
  return [
    [1, name],
    [2, [[1, [[1, type]]]]],
  ];
}

function encode(message: Message): Uint8Array {
  const writer = new BinaryWriter();
  for (const [field, value] of message) {
    if (typeof value === "number") writer.tag(field, WireType.Varint).int32(value);
    else if (typeof value === "string") writer.tag(field, WireType.LengthDelimited).string(value);
    else if (value instanceof Float32Array) writer.tag(field, WireType.Bit32).float(value[0]!);
    else
      writer.tag(field, WireType.LengthDelimited).bytes(value instanceof Uint8Array ? value : encode(value));
  }
  return writer.finish();
}
