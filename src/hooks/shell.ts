import type { Harness } from "./harnesses.js";

/**
 * The variables that each harness sets for the commands that its agent runs. One harness inside
 * another shows both. Claude Code is most often the outer one, so it comes last.
 */
const MARKERS: readonly (readonly [Harness, ...string[]])[] = [
  ["codex", "CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_SANDBOX"],
  ["gemini", "GEMINI_CLI"],
  ["opencode", "OPENCODE"],
  ["cursor", "CURSOR_AGENT"],
  ["grok", "GROK_SESSION_ID"],
  ["letta", "LETTA_AGENT_ID"],
  ["hermes", "HERMES_SESSION_ID"],
  ["openclaw", "OPENCLAW_SHELL"],
  ["claude", "CLAUDECODE"],
];

export function harnessOfShell(env: NodeJS.ProcessEnv): Harness | undefined {
  return MARKERS.find(([, ...names]) => names.some((name) => env[name] && env[name] !== "0"))?.[0];
}
