import type { ChildProcess, ExecFileOptionsWithStringEncoding } from "node:child_process";

const running = new Set<ChildProcess>();

const TIMEOUT_MS = 10_000;
const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;
/** A repository's settings can name programs for git to run. */
const PLAIN = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"];

/** What git prints, or nothing if it fails, takes too long or is not installed. It changes no file. */
export function askGit(folder: string, args: readonly string[]): Promise<string | undefined> {
  return runGit(folder, args, TIMEOUT_MS).catch(() => undefined);
}

/** The same, but it fails with the reason. */
export function runGit(folder: string, args: readonly string[], timeout: number): Promise<string> {
  const { execFile } = process.getBuiltinModule("node:child_process");
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      [...PLAIN, ...args],
      optionsFor(folder, timeout),
      (error, stdout, stderr) => {
        running.delete(child);
        if (!error) resolve(stdout);
        else if (error.code === "ENOENT")
          reject(new Error("There is no git on the PATH. Install it, or add its folder."));
        else
          reject(
            new Error(
              error.killed ? "git took too long." : `git failed: ${stderr.trim().split("\n", 1)[0]}.`,
            ),
          );
      },
    );
    running.add(child);
  });
}

/** `askGit` for a caller that cannot wait for a promise. */
export function askGitNow(folder: string, args: readonly string[]): string | undefined {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout } = spawnSync("git", [...PLAIN, ...args], optionsFor(folder, TIMEOUT_MS));
  return status === 0 ? String(stdout) : undefined;
}

function optionsFor(cwd: string, timeout: number): ExecFileOptionsWithStringEncoding {
  // Inside one of git's own hooks, GIT_DIR and the like would name another repository.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
  return { cwd, env, timeout, encoding: "utf8", killSignal: "SIGKILL", maxBuffer: MOST_OUTPUT_BYTES };
}

/** For a process that is about to exit without waiting for its work. */
export function stopGit(): void {
  for (const child of running) child.kill("SIGKILL");
}
