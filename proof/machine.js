import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
const RUN_LIMIT_MS = 180_000;

/** A user's machine in `folder`: an empty home, a repository, and none of the caller's environment. */
export async function newMachine(folder, harnessBin) {
  const home = join(folder, "user");
  const repository = join(home, "proj");
  const bin = join(home, "bin");
  const env = {
    HOME: home,
    PATH: [bin, harnessBin, "/usr/bin", "/bin"].join(":"),
    TMPDIR: join(folder, "tmp"),
    LANG: "C.UTF-8",
  };

  function write(path, content) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  }

  /** The process leads a group of its own, so that `stop` also ends the servers that it started. */
  function start(command, args, extraEnv = {}) {
    const child = spawn(command, args, {
      cwd: repository,
      env: { ...env, PWD: repository, ...extraEnv },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (chunk) => (output[name] += chunk));
    function stop() {
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch (error) {
        if (error.code !== "ESRCH") throw error;
      }
    }
    process.on("exit", stop);
    const closed = once(child, "close").finally(() => process.off("exit", stop));
    return { output, closed, stop };
  }

  async function run(command, args, extraEnv) {
    const { output, closed, stop } = start(command, args, extraEnv);
    const timer = setTimeout(stop, RUN_LIMIT_MS);
    const [status, signal] = await closed.finally(() => clearTimeout(timer));
    if (status === 0) return output.stdout;
    const said = `${output.stdout}${output.stderr}`.slice(-2000);
    throw new Error(`${command} ${args.join(" ")} ended with ${status ?? signal}:\n${said}`);
  }

  for (const path of [bin, env.TMPDIR]) mkdirSync(path, { recursive: true });
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(CLI, join(bin, "rookery"));
  // Codex runs commands in a login shell, which resets PATH.
  write(join(home, ".profile"), 'PATH="$HOME/bin:$PATH"\n');
  write(join(home, ".gitconfig"), "[user]\nname = Proof\nemail = proof@example.invalid\n");
  write(join(repository, "README.md"), "# Shop\n\nA small web shop.\n");
  await run("git", ["init", "--initial-branch=main"]);
  await run("git", ["add", "."]);
  await run("git", ["commit", "-m", "Start the shop"]);
  return { home, repository, write, start, run, rookery: (...args) => run("rookery", args) };
}
