import type { ChildProcess } from "node:child_process";

const running = new Set<ChildProcess>();

const TIMEOUT_MS = 10_000;
const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;

/** What git prints, or nothing if it fails, takes too long or is not installed. It changes no file. */
export function askGit(folder: string, args: readonly string[]): Promise<string | undefined> {
  return runGit(folder, args, TIMEOUT_MS).catch(() => undefined);
}

/** The same, but it fails with the reason. */
export function runGit(folder: string, args: readonly string[], timeout: number): Promise<string> {
  const { execFile } = process.getBuiltinModule("node:child_process");
  // Inside one of git's own hooks, GIT_DIR and the like would name another repository.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
  // A repository's settings can name programs for git to run.
  const plain = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"];
  const options = { cwd: folder, env, timeout, killSignal: "SIGKILL" as const, maxBuffer: MOST_OUTPUT_BYTES };
  return new Promise((resolve, reject) => {
    const child = execFile("git", [...plain, ...args], options, (error, stdout, stderr) => {
      running.delete(child);
      if (!error) resolve(stdout);
      else if (error.code === "ENOENT")
        reject(new Error("There is no git on the PATH. Install it, or add its folder."));
      else
        reject(
          new Error(error.killed ? "git took too long." : `git failed: ${stderr.trim().split("\n", 1)[0]}.`),
        );
    });
    running.add(child);
  });
}

/** For a process that is about to exit without waiting for its work. */
export function stopGit(): void {
  for (const child of running) child.kill("SIGKILL");
}
