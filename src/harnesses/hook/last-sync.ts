import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { readKeeps } from "../../features/keeps/git/keep.js";
import type { HookHost } from "./host.js";

/** Starts the syncs that were asked for at a conversation's end, and does not wait. `doctor` tells of one that failed. */
export function syncAtEnd({ home, cli }: HookHost, agent: string, cwd: string): void {
  const keeps = readKeeps(home).filter((keep) => keep.atEnd && (keep.agent ?? agent) === agent);
  for (const { name } of keeps) {
    const args = [cli, "sync", "--home", home, "--as", agent, "--", name];
    spawn(process.execPath, args, {
      cwd: existsSync(cwd) ? cwd : home,
      detached: true,
      stdio: "ignore",
      windowsHide: true,
    })
      .on("error", () => {})
      .unref();
  }
}
