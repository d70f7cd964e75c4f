import { claude } from "./harnesses/claude.js";
import { codex } from "./harnesses/codex.js";
import { gemini } from "./harnesses/gemini.js";
import { opencode } from "./harnesses/opencode.js";

/**
 * By the name of the command, which is also Rookery's name for the harness. `runner(machine, model)` gives:
 * - `configure()`, which points the harness at the mock model;
 * - `mcp`, `shell` and `edit`, which spell a tool call as the model's steps;
 * - `turn(prompt, steps)`, which holds a new conversation and gives the requests that the model received;
 * - `lastingTurn` and `shellTurn`, where `turn` cannot be asked for one more step or cannot write to the home;
 * - `compactingTurn(prompt, step)`, where the harness tells hooks that it has compacted.
 */
export const HARNESSES = {
  claude: { package: "@anthropic-ai/claude-code", version: "2.1.358", runner: claude, postinstall: true },
  codex: { package: "@openai/codex", version: "0.177.3", runner: codex },
  gemini: { package: "@google/gemini-cli", version: "0.72.0", runner: gemini },
  opencode: { package: "opencode-ai", version: "1.19.5", runner: opencode, postinstall: true },
};
