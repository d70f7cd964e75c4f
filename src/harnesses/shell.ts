import type { Harness } from "./hook/harnesses.js";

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

/** The variable that holds the same id as a harness's hooks get for the conversation, where it has one. */
const SESSIONS: Partial<Record<Harness, string>> = {
  claude: "CLAUDE_CODE_SESSION_ID",
  codex: "CODEX_THREAD_ID",
  grok: "GROK_SESSION_ID",
  hermes: "HERMES_SESSION_ID",
};

/** Only the innermost harness's: an outer one's conversation is not this one's. */
export function sessionOfShell(env: NodeJS.ProcessEnv): string | undefined {
  return env.ROOKERY_SESSION || env[SESSIONS[harnessOfShell(env) ?? "claude"] ?? ""] || undefined;
}
