import { hash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { runGit } from "../../../machine/git.js";
import type { AnchorCheck, AnchorState } from "../port.js";
import type { FileAnchor } from "../rules/memory.js";

/** A larger file is taken to be as it was, since a recall must not wait for it to be read. */
const LARGEST_CHECKED = 32 * 1024 * 1024;
const MOST_RENAMES = 5;
/** Of the new files that a missing one may have become. */
const MOST_NEW_FILES = 500;
const GIT_WAIT_MS = 800;

/** It reads each file, and asks git each thing, at most once. `root` is the working tree's top. */
export function anchorCheckIn(root: string | undefined, patienceMs = Infinity): AnchorCheck {
  const deadline = performance.now() + patienceMs;
  const hashes = new Map<string, string | undefined>();
  const answers = new Map<string, Promise<string[]>>();
  const fileOf = (path: string): string => (isAbsolute(path) ? path : join(root!, path));
  const hashOf = (path: string): string | undefined => {
    if (!hashes.has(path)) hashes.set(path, readHash(fileOf(path)));
    return hashes.get(path);
  };
  const ask = (...args: string[]): Promise<string[]> => {
    const key = args.join("\0");
    if (!answers.has(key))
      answers.set(
        key,
        runGit(root!, args, GIT_WAIT_MS).then(
          (text) => text.split("\0"),
          () => [],
        ),
      );
    return answers.get(key)!;
  };
  const renamedIn = (parts: readonly string[], path: string): string | undefined => {
    const at = parts.findIndex((part, index) => /^R\d+$/.test(part) && parts[index + 1] === path);
    return at < 0 ? undefined : parts[at + 2];
  };

  /** By a rename that is staged or committed, or else by a new file with the same content. */
  async function successorOf({ path, hash: wanted }: FileAnchor): Promise<string | undefined> {
    const renames = ["--name-status", "-z", "--find-renames", "--diff-filter=R"];
    const staged = renamedIn(await ask("diff", "--no-ext-diff", ...renames, "HEAD", "--"), path);
    if (staged !== undefined) return staged;
    const [commit] = await ask(
      "log",
      "-1",
      "-z",
      "--format=%H",
      "--no-renames",
      "--diff-filter=D",
      "--",
      `:(literal)${path}`,
    );
    const committed = commit ? renamedIn(await ask("diff-tree", "-r", ...renames, commit), path) : undefined;
    if (committed !== undefined) return committed;
    const untracked = (await ask("ls-files", "-z", "--others", "--exclude-standard")).filter(Boolean);
    return untracked.slice(0, MOST_NEW_FILES).find((file) => hashOf(file) === wanted);
  }

  return async (anchor): Promise<AnchorState | undefined> => {
    if (!isAbsolute(anchor.path) && (root === undefined || anchor.path.split("/").includes("..")))
      return undefined;
    const mostHops = performance.now() < deadline ? MOST_RENAMES : 0;
    let { path } = anchor;
    for (let hops = 0; !isFile(fileOf(path)); hops += 1) {
      const next = hops < mostHops && !isAbsolute(path) ? await successorOf({ ...anchor, path }) : undefined;
      if (next === undefined) return { path: anchor.path, state: "gone" };
      path = next;
    }
    const now = hashOf(path) ?? anchor.hash;
    return { path, state: now === anchor.hash ? "same" : "changed", hash: now };
  };
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** Nothing where it cannot be told. */
function readHash(file: string): string | undefined {
  try {
    return !isFile(file) || statSync(file).size > LARGEST_CHECKED
      ? undefined
      : hash("sha256", readFileSync(file));
  } catch {
    return undefined;
  }
}
