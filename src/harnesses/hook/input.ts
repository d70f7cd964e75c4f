import { RookeryError } from "../../core/errors.js";
import { describeBytes, LIMITS } from "../../core/limits.js";
import { isPlainObject } from "../../core/objects.js";

const CLOSING_BRACE = 0x7d;

/** The JSON object on standard input, as soon as it is whole: some harnesses never close the pipe. */
export function readPayload(): Promise<Record<string, unknown>> {
  return new Promise((resolve, reject) => {
    const { stdin } = process;
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = (problem: string): void => {
      stdin.destroy();
      reject(
        new RookeryError(
          "invalid_input",
          `The hook's input ${problem}.`,
          "A harness sends it one JSON object.",
        ),
      );
    };
    stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.hook.inputBytes) return refuse(`is over ${describeBytes(LIMITS.hook.inputBytes)}`);
      if (chunks.length === 1 && /^\s*[^\s{\ufffd]/.test(chunk.toString("utf8", 0, 16)))
        return refuse("is not a JSON object");
      const payload =
        chunk.findLast((byte) => byte > 0x20) === CLOSING_BRACE
          ? parsed(Buffer.concat(chunks).toString().trim())
          : undefined;
      if (!payload) return undefined;
      stdin.destroy();
      return resolve(payload);
    });
    stdin.on("end", () => refuse(size === 0 ? "is empty" : "is not a JSON object"));
    stdin.on("error", reject);
  });
}

export function parsed(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isPlainObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
