// Makes the command's code cache (see src/adapters/cli/code-cache.ts) by running what must start quickly.
// Loading a cache takes time in proportion to its size, so other code is left to be compiled when needed.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { CODE_CACHE } from "../src/adapters/cli/code-cache.js";

const folder = mkdtempSync(join(tmpdir(), "rookery-build-"));
const cwd = join(folder, "project");
const env = { HOME: folder, USERPROFILE: folder, PATH: process.env.PATH };

function rookery(args: string[], { keep = false, input = "" } = {}): void {
  const keeping = keep ? ["--require", resolve("scripts/keep-code-cache.cjs")] : [];
  execFileSync(process.execPath, [...keeping, resolve("dist/cli.cjs"), ...args], {
    cwd,
    input,
    env: { ...env, CODE_CACHE: resolve("dist", CODE_CACHE) },
  });
}

try {
  mkdirSync(join(cwd, ".git"), { recursive: true });
  writeFileSync(join(cwd, ".git", "HEAD"), "ref: refs/heads/main\n");
  rookery(["agent", "create", "claude"]);
  for (const text of ["Staging listens on port 6432", "Staging listens on port 5432", "Staging runs v2.7"])
    rookery(["remember", text]);
  const query = "Which port does staging listen on?";
  rookery(["recall", query, "--as", "claude"], { keep: true });
  rookery(["recall", query, "--json"], { keep: true });
  for (const event of [
    { hook_event_name: "UserPromptSubmit", prompt: query },
    { hook_event_name: "PreToolUse", tool_name: "Edit", tool_input: { file_path: "a.ts" } },
  ]) {
    const input = JSON.stringify({ session_id: "build", cwd, ...event });
    rookery(["hook", "--harness", "claude"], { keep: true, input });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
