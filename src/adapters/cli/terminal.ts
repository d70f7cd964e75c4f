import { styleText } from "node:util";
import { RookeryError } from "../../core/errors.js";
import { describeBytes, LIMITS } from "../../core/limits.js";
import { withNoticesOf } from "../../core/secrets/notices.js";
import { printable } from "../../core/text.js";
import type { Progress } from "../../engine/operation.js";
import { type Paint, PLAIN } from "../../engine/paint.js";
import type { Terminal } from "../../engine/terminal.js";
import { outputIsTerminal, writeOutput } from "./output.js";

const STYLES = { id: "cyan", dim: "dim", warn: "yellow", good: "green", bad: "red", bold: "bold" } as const;
const PROGRESS_AFTER_MS = 500;
const BAR_WIDTH = 20;
const PROGRESS_EVERY_MS = { terminal: 100, log: 5000 };

/** The command line's standard streams. Standard output holds the result and nothing else. */
export class StreamTerminal implements Terminal {
  json = false;
  saidYes = false;
  #nextProgress = Date.now() + PROGRESS_AFTER_MS;
  #progressShown = false;

  get isAttended(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY;
  }

  get canAsk(): boolean {
    return this.isAttended && !this.json;
  }

  get showsOutput(): boolean {
    return outputIsTerminal();
  }

  async result<Result>(result: Result, show: (result: Result, paint: Paint) => string): Promise<void> {
    const text = this.json
      ? JSON.stringify(result)
      : withNoticesOf([result], show(result, painter(outputIsTerminal())));
    await this.write(`${text}\n`);
  }

  async failure(error: RookeryError): Promise<void> {
    this.#clearProgress();
    if (this.json) {
      await this.write(
        `${JSON.stringify({ error: { ...error.details, code: error.code, message: error.message } })}\n`,
      );
      return;
    }
    const paint = painter(process.stderr.isTTY);
    process.stderr.write(
      `${paint("bad", "rookery:")} ${printable(error.problem)}\n${printable(error.nextStep)}\n`,
    );
  }

  async write(text: string): Promise<void> {
    this.#clearProgress();
    await writeOutput(text);
  }

  readonly progress: Progress = (task, done, total) => {
    if (Date.now() < this.#nextProgress) return;
    const { isTTY } = process.stderr;
    this.#nextProgress = Date.now() + (isTTY ? PROGRESS_EVERY_MS.terminal : PROGRESS_EVERY_MS.log);
    this.#progressShown = isTTY;
    const line = `${task}: ${done}${total === undefined ? "" : ` of ${total}`}`;
    process.stderr.write(isTTY ? `\r\x1b[K${total ? barOf(done / total) : ""}${line}` : `${line}\n`);
  };

  async confirm(warning: string): Promise<void> {
    const refusal = new RookeryError(
      "invalid_input",
      `${warning} Nothing was done.`,
      "Pass --yes to go ahead.",
    );
    if (!this.canAsk || !(await this.ask(warning))) throw refusal;
  }

  async ask(warning: string): Promise<boolean> {
    this.#clearProgress();
    const { createInterface } = await import("node:readline/promises");
    const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
    const ended = new Promise<string>((resolve) => prompt.once("close", () => resolve("")));
    const answer = await Promise.race([
      prompt.question(`${warning} Go ahead? [y/N] `).catch(() => ""),
      ended,
    ]);
    prompt.close();
    this.saidYes = /^y(?:es)?$/i.test(answer.trim());
    return this.saidYes;
  }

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

function barOf(share: number): string {
  return `[${"#".repeat(Math.min(1, share) * BAR_WIDTH).padEnd(BAR_WIDTH, "-")}] `;
}

function painter(colour: boolean): Paint {
  if (!colour || process.env.NO_COLOR || process.env.TERM === "dumb") return PLAIN;
  return (style, text) => styleText(STYLES[style], text, { validateStream: false });
}
