import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { Turn } from "../../features/conversations/exchange.js";
import { listener, plainMessageIn } from "../../features/conversations/messages.js";
import { harnessNamed } from "../list.js";
import { parsed } from "./input.js";

const TAIL_BYTES = 2 * 1024 * 1024;

/**
 * The latest turns in a JSON Lines transcript, each with its last answer. Only what the user and
 * the model said is read: tool calls and their results are not.
 */
export async function turnsIn(path: string, harness: string): Promise<Turn[]> {
  const messageIn = (await harnessNamed(harness)?.messages?.()) ?? plainMessageIn;
  const turns: Turn[] = [];
  const hear = listener();
  for (const line of tailOf(path).split("\n")) {
    const message = messageIn(parsed(line.trim()));
    const { turn, answer } = message ? hear(message) : {};
    if (turn) turns.push(turn);
    if (answer) turns.push({ ...(turns.pop() ?? { kind: "notice", said: "" }), answer });
  }
  return turns;
}

function tailOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return "";
  const tail = Buffer.alloc(Math.min(stats.size, TAIL_BYTES));
  const file = openSync(path, "r");
  try {
    return tail.toString("utf8", 0, readSync(file, tail, 0, tail.length, stats.size - tail.length));
  } finally {
    closeSync(file);
  }
}
