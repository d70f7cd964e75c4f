import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { Turn } from "./exchange.js";
import { parsed } from "./input.js";
import { isReminder, turnOf } from "./own-text.js";
import { at, textAt } from "./payload.js";

const TAIL_BYTES = 2 * 1024 * 1024;

/**
 * The latest turns in a JSON Lines transcript, each with its last answer. Only what the user and
 * the model said is read: tool calls and their results are not.
 */
export function turnsIn(path: string): Turn[] {
  const turns: Turn[] = [];
  let reminded = false;
  for (const line of tailOf(path).split("\n")) {
    const entry = parsed(line.trim());
    if (!entry || entry.isSidechain || entry.isCompactSummary) continue;
    const role = textAt(entry, ["payload.role", "role", "type"]);
    const text = saidIn(at(entry, "message.content") ?? at(entry, "payload.content") ?? entry.content);
    if (role === "user") {
      const turn = entry.isMeta ? undefined : turnOf(text);
      reminded = turn === undefined && (reminded || isReminder(text));
      if (turn) turns.push(turn);
    } else if ((role === "assistant" || role === "gemini") && text.trim() !== "" && !reminded) {
      turns.push({ ...(turns.pop() ?? { kind: "notice", said: "" }), answer: text });
    }
  }
  return turns;
}

function saidIn(content: unknown): string {
  if (typeof content === "string") return content;
  return Array.isArray(content) ? content.flatMap((part) => textAt(part, ["text"]) ?? []).join("\n") : "";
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
