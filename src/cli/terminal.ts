import { styleText } from "node:util";
import { RookeryError, systemCode } from "../core/errors.js";
import { describeBytes, LIMITS } from "../core/limits.js";
import { printable } from "../core/text.js";
import type { Progress } from "../operations/operation.js";
import { type Paint, PLAIN } from "../views/paint.js";

const STYLES = { id: "cyan", dim: "dim", warn: "yellow", good: "green", bad: "red", bold: "bold" } as const;
const PROGRESS_AFTER_MS = 500;
const PROGRESS_EVERY_MS = { terminal: 100, log: 5000 };

/** The command line's standard streams. Standard output holds the result and nothing else. */
export class Terminal {
  json = false;
  #nextProgress = performance.now() + PROGRESS_AFTER_MS;
  #progressShown = false;

  async result<Result>(result: Result, show: (result: Result, paint: Paint) => string): Promise<void> {
    await this.write(`${this.json ? JSON.stringify(result) : show(result, painter(process.stdout))}\n`);
  }

  async failure(error: RookeryError): Promise<void> {
    this.#clearProgress();
    if (this.json)
      return this.write(
        `${JSON.stringify({ error: { ...error.details, code: error.code, message: error.message } })}\n`,
      );
    const paint = painter(process.stderr);
    process.stderr.write(
      `${paint("bad", "rookery:")} ${printable(error.problem)}\n${printable(error.nextStep)}\n`,
    );
  }

  /** Resolves once the text is handed over, so a long export waits for a slow reader. */
  write(text: string): Promise<void> {
    this.#clearProgress();
    return new Promise((resolve, reject) => {
      process.stdout.write(text, (error) => (error ? reject(outputFailure(error)) : resolve()));
    });
  }

  readonly progress: Progress = (task, done, total) => {
    if (performance.now() < this.#nextProgress) return;
    const { isTTY } = process.stderr;
    this.#nextProgress = performance.now() + (isTTY ? PROGRESS_EVERY_MS.terminal : PROGRESS_EVERY_MS.log);
    this.#progressShown = isTTY;
    const line = `${task}: ${done}${total === undefined ? "" : ` of ${total}`}`;
    process.stderr.write(isTTY ? `\r\x1b[K${line}` : `${line}\n`);
  };

  async confirm(warning: string): Promise<void> {
    const refusal = new RookeryError(
      "invalid_input",
      `${warning} Nothing was done.`,
      "Pass --yes to go ahead.",
    );
    if (!process.stdin.isTTY || !process.stderr.isTTY || this.json) throw refusal;
    const { createInterface } = await import("node:readline/promises");
    const prompt = createInterface({ input: process.stdin, output: process.stderr });
    const answer = await prompt.question(`${warning} Go ahead? [y/N] `).finally(() => prompt.close());
    if (!/^y(?:es)?$/i.test(answer.trim())) throw refusal;
  }

  /** All of standard input, without a byte order mark or the line break that ends it. */
  async readInput(): Promise<string> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.textBytes + "\ufeff\r\n".length * 2) {
        throw new RookeryError(
          "invalid_input",
          `Standard input is over ${describeBytes(LIMITS.textBytes)}.`,
          "Split it into smaller texts.",
        );
      }
    }
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)).replace(/\r?\n$/, "");
    } catch (cause) {
      throw new RookeryError(
        "invalid_input",
        "Standard input is not UTF-8.",
        "Convert it first, as with `iconv -t UTF-8`.",
        { cause },
      );
    }
  }

  #clearProgress(): void {
    if (this.#progressShown) process.stderr.write("\r\x1b[K");
    this.#progressShown = false;
  }
}

/** Thrown when the reader has gone, as after `| head`. That is no failure. */
export class ReaderGone extends Error {}

function outputFailure(cause: Error): Error {
  const code = systemCode(cause);
  if (code === "EPIPE") return new ReaderGone();
  const problem = `The output could not be written (${cause.message}).`;
  return new RookeryError(
    code === "ENOSPC" ? "disk_full" : "storage",
    problem,
    "Send it somewhere with room.",
    { cause },
  );
}

function painter(stream: NodeJS.WriteStream): Paint {
  if (!stream.isTTY || process.env.NO_COLOR || process.env.TERM === "dumb") return PLAIN;
  return (style, text) => styleText(STYLES[style], text, { validateStream: false });
}
