import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "./workload.js";

// Made-up conversations in the shapes that Claude Code and ChatGPT write. Each writer gives its number of turns.

export const MB = 1e6;
const FILE_BYTES = 4 * MB;
const LONG_LINE = 15 * MB;

export class Talker {
  readonly #texts: readonly string[];
  readonly #random = seeded(9);
  #seconds = 1_770_000_000;

  constructor(texts: readonly string[]) {
    this.#texts = texts;
  }

  /** A folder of transcripts. `calls` is how many tool calls lie between a prompt and its answer. */
  folder(path: string, bytes: number, calls: number): number {
    let turns = 0;
    for (let number = 0; number * FILE_BYTES < bytes; number += 1) {
      const project = join(path, `-work-shop-${number % 5}`);
      const size = Math.min(FILE_BYTES, bytes - number * FILE_BYTES);
      mkdirSync(project, { recursive: true });
      turns += write(join(project, `${randomUUID()}.jsonl`), this.#transcript(size, calls));
    }
    return turns;
  }

  /** One transcript, with a pasted log of 15 MB half way and a tool's output as long after it. */
  file(path: string, bytes: number, calls: number): number {
    return write(path, this.#transcript(bytes, calls, LONG_LINE));
  }

  chatgpt(path: string, bytes: number): number {
    return write(path, this.#export(bytes));
  }

  *#transcript(bytes: number, calls: number, longLine = 0): Generator<Written> {
    const sessionId = randomUUID();
    let [size, parentUuid] = [0, null as string | null];
    const line = (type: string, content: unknown, turns: number, extra = {}): Written => {
      const [uuid, timestamp] = [randomUUID(), new Date((this.#seconds += 5) * 1000)];
      const envelope = {
        parentUuid,
        isSidechain: false,
        type,
        uuid,
        timestamp,
        sessionId,
        cwd: "/work/shop",
      };
      const text = `${JSON.stringify({ ...envelope, message: { role: type, content }, ...extra })}\n`;
      [size, parentUuid] = [size + Buffer.byteLength(text), uuid];
      return { text, turns };
    };
    const isFull = (): boolean => size >= bytes;
    for (let pending = longLine; !isFull(); ) {
      yield line("user", this.#prose(250), 1);
      for (let call = 0; call < calls; call += 1) {
        const [id, output] = [randomUUID(), this.#log(4000)];
        if (call % 4 === 0) yield line("assistant", [{ type: "text", text: this.#prose(150) }], 1);
        yield line(
          "assistant",
          [{ type: "tool_use", id, name: "Bash", input: { command: this.#log(100) } }],
          0,
        );
        const result = [{ type: "tool_result", tool_use_id: id, content: output }];
        yield line("user", result, 0, { toolUseResult: { stdout: output } });
      }
      yield line("assistant", [{ type: "text", text: this.#prose(1200) }], 1);
      if (pending > 0 && size > bytes / 2) {
        yield line(
          "user",
          this.#fill(pending, () => this.#log(1)),
          1,
        );
        yield line("user", [{ type: "tool_result", content: this.#fill(pending, () => this.#log(1)) }], 0);
        pending = 0;
      }
    }
  }

  *#export(bytes: number): Generator<Written> {
    for (let size = 0; size < bytes; ) {
      const mapping: Record<string, unknown> = {};
      let parent: string | null = null;
      for (let exchange = 0; exchange < 10; exchange += 1)
        for (const [role, length] of Object.entries({ user: 250, tool: 6000, assistant: 1200 })) {
          const [id, content] = [randomUUID(), { content_type: "text", parts: [this.#prose(length)] }];
          mapping[id] = {
            id,
            parent,
            message: { id, author: { role }, create_time: (this.#seconds += 5), content },
          };
          parent = id;
        }
      const text =
        (size === 0 ? "[" : ",") + JSON.stringify({ id: randomUUID(), mapping, current_node: parent });
      size += Buffer.byteLength(text);
      yield { text, turns: 20 };
    }
    yield { text: "]", turns: 0 };
  }

  /** Of about that length on average. One in three names a file and a commit, which makes the search for keys run. */
  #prose(length: number): string {
    const names =
      this.#random() < 1 / 3 ? ` See ${this.#path()} in ${randomUUID().replaceAll("-", "")}.` : "";
    return this.#fill(2 * length * this.#random(), () => this.#pick()) + names;
  }

  #log(length: number): string {
    return this.#fill(2 * length * this.#random(), () => `${this.#path()}:\t"${this.#pick()}"`);
  }

  #fill(length: number, piece: () => string): string {
    let text = piece();
    while (text.length < length) text += `\n${piece()}`;
    return text;
  }

  #path(): string {
    return `src/orders/part-${Math.floor(this.#random() * 2000)}.ts`;
  }

  #pick(): string {
    return this.#texts[Math.floor(this.#random() * this.#texts.length)]!;
  }
}

interface Written {
  readonly text: string;
  readonly turns: number;
}

function write(path: string, parts: Iterable<Written>): number {
  const file = openSync(path, "w");
  let count = 0;
  try {
    for (const { text, turns } of parts) {
      writeFileSync(file, text);
      count += turns;
    }
  } finally {
    closeSync(file);
  }
  return count;
}
