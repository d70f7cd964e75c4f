import { spawn, spawnSync } from "node:child_process";
import { CLI, finished } from "./scratch.js";

export const HAS_TERMINAL = spawnSync("script", ["--version"]).status === 0;

/** Runs the command on a terminal, and types `input`. Its two outputs come as one, in `stdout`. */
export function onTerminal(args, input, { env, cwd }) {
  const words = [process.execPath, CLI, ...args];
  const variables = Object.fromEntries(words.map((word, index) => [`WORD${index}`, word]));
  const line = words.map((_, index) => `"$WORD${index}"`).join(" ");
  const child = spawn("script", ["-qec", line, "/dev/null"], { cwd, env: { ...env, ...variables } });
  child.stdin.end(input);
  return finished(child);
}
