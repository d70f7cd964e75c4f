import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { RookeryError } from "../../../core/errors.js";
import { clip, printable } from "../../../core/text.js";
import { plainBranch, plainRef } from "./refs.js";

export interface GitResult {
  readonly ok: boolean;
  /** @internal */
  readonly stdout: Buffer;
  /** What it said of a failure, without progress lines or credentials. */
  readonly complaint: string;
}

export interface GitOptions {
  readonly input?: string | Uint8Array;
  readonly env?: Readonly<Record<string, string>>;
}

/** These name a repository. The others, such as GIT_SSH_COMMAND, are the user's configuration. */
const OF_ANOTHER_REPOSITORY =
  /^GIT_(?:DIR|\w*WORK_TREE|INDEX_FILE|COMMON_DIR|\w*OBJECT_DIRECTOR\w+|NAMESPACE|PREFIX|GRAFT_FILE|SHALLOW_FILE|QUARANTINE_PATH|CONFIG|\w+_PATHSPECS)$/;
/** GIT_ASKPASS stays, since scripts supply tokens with it. Git falls back on SSH_ASKPASS, which is a dialog. */
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
};
/** No process may outlive the sync. */
const IN_THE_FOREGROUND = ["gc.autoDetach=false", "maintenance.autoDetach=false", "core.fsmonitor=false"];
/** With no terminal, a git that has said nothing for this long is given up on. */
const SILENCE_MS = 120_000;
const PROGRESS = /^(?:remote: )?(?:\w+ (?:objects|deltas):|Total \d|Delta compression|hint:)/;
const LONGEST_COMPLAINT = 1500;

/** The user's own git, with their settings and credentials, on one folder and no other. */
export class Git {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Its output without the last line break. A failure is an error that quotes git. */
  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, "");
  }

  /** @internal */
  async bytes(args: readonly string[], options?: GitOptions): Promise<Buffer> {
    const result = await this.attempt(args, options);
    if (result.ok) return result.stdout;
    throw this.failure(args[0]!, result);
  }

  /** For a question to which failing means no. */
  async ask(args: readonly string[]): Promise<string | undefined> {
    const { ok, stdout } = await this.attempt(args);
    return ok ? stdout.toString().replace(/\n$/, "") : undefined;
  }

  /** For a command that was given -z. */
  async list(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split("\0").filter(Boolean);
  }

  async commitAt(name: string): Promise<string | undefined> {
    const plain = plainRef(this.folder, name);
    return plain ? plain.commit : this.ask(["rev-parse", "--quiet", "--verify", `${name}^{commit}`]);
  }

  /** Nothing for a detached HEAD. */
  async branch(): Promise<string | undefined> {
    return plainBranch(this.folder) ?? this.ask(["symbolic-ref", "--quiet", "--short", "HEAD"]);
  }

  failure(
    command: string,
    { complaint }: GitResult,
    nextStep = "Nothing is lost. Mend that, then sync again.",
  ): RookeryError {
    return new RookeryError(
      "git_failed",
      `\`git ${command}\` failed in ${this.folder}:\n${complaint}`,
      nextStep,
    );
  }

  attempt(args: readonly string[], { input, env }: GitOptions = {}): Promise<GitResult> {
    const attended = process.stdin.isTTY && process.stderr.isTTY;
    const own = Object.entries(process.env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name));
    const child = spawn(
      "git",
      ["--no-optional-locks", ...IN_THE_FOREGROUND.flatMap((one) => ["-c", one]), ...args],
      {
        cwd: this.folder,
        env: {
          ...Object.fromEntries(own),
          // If the folder has lost its repository, git must not find the one around it.
          GIT_CEILING_DIRECTORIES: dirname(this.folder),
          LANGUAGE: "en",
          ...(attended ? {} : NO_PROMPTS),
          ...env,
        },
        // In a session of its own it has no terminal, so ssh and gpg cannot ask anything either.
        detached: !attended && process.platform !== "win32",
        windowsHide: true,
      },
    );
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    const giveUp = (): void => {
      stderr.push(Buffer.from(`\nIt said nothing for ${SILENCE_MS / 1000} seconds, and was stopped.`));
      // What it started may have left its group, and still hold these open.
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      if (child.exitCode === null && child.signalCode === null)
        process.kill(process.platform === "win32" ? child.pid! : -child.pid!);
    };
    const timer = attended ? undefined : setTimeout(giveUp, SILENCE_MS);
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk) && timer?.refresh());
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk) && timer?.refresh());
    // A git that exits early closes its input, and its status tells why.
    child.stdin.on("error", () => {}).end(input);

    return new Promise<GitResult>((resolve, reject) => {
      child.on("error", (cause) => {
        const problem = `git cannot be run in ${this.folder} (${cause.message}).`;
        reject(
          new RookeryError(
            "git_failed",
            problem,
            "Check that the folder exists and that git is on the PATH.",
            { cause },
          ),
        );
      });
      child.on("close", (status) => {
        const output = Buffer.concat(stdout);
        // A pre-push hook may give its reason on either stream.
        const said = (): string =>
          `${Buffer.concat(stderr).toString()}\n${output.toString("utf8", 0, LONGEST_COMPLAINT * 4)}`;
        const complaint = status === 0 ? "" : complaintIn(said());
        resolve({ ok: status === 0, stdout: output, complaint: complaint || "It gave no reason." });
      });
    }).finally(() => clearTimeout(timer));
  }
}

export function withoutCredentials(text: string): string {
  // Over HTTP the user's name is often a token. A password may hold an @ itself.
  return text.replace(/\b(https?:\/\/)[^\s/]+@|(:\/\/)[^\s/:]*:[^\s/]*@/gi, "$1$2");
}

function complaintIn(output: string): string {
  const lines = output.split(/[\r\n]+/).filter((line) => line.trim() !== "" && !PROGRESS.test(line));
  return clip(withoutCredentials(printable(lines.join("\n"))), LONGEST_COMPLAINT);
}
