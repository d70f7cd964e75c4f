import { isUtf8 } from "node:buffer";
import { rmSync } from "node:fs";
import { conflictCopyOf, mergeTexts, originalOf } from "../../../core/three-way.js";
import { asUser, isOwn } from "./checkpoint.js";
import type { Git } from "./git.js";
import { isSegment, localFile } from "./layout.js";
import { unionOfSegments } from "./segment-text.js";

export interface FileConflict {
  readonly file: string;
  /** Where the other version is. */
  readonly copy: string;
}

export interface MergedKeep {
  /** What it added, changed or deleted here, other than Rookery's own. */
  readonly files: string[];
  /** Those that it met, and those whose copies it brought. */
  readonly conflicts: FileConflict[];
}

interface Entry {
  readonly mode: string;
  readonly id: string;
}

/** The common ancestor's, this machine's and the remote's. */
type Sides = [base?: Entry, ours?: Entry, theirs?: Entry];

interface Resolution {
  readonly kept?: Entry;
  /** Goes into a copy. */
  readonly aside?: Entry;
}

const PROSE = /\.(?:md|markdown|txt|jsonl)$/i;

/**
 * Brings the remote's commit into the branch, which must have nothing uncommitted. The merge is made
 * in an index of its own and then checked out, so the repository is never in the middle of one.
 * `base` is the last commit that both have.
 */
export async function mergeIn(git: Git, base: string | undefined, theirs: string): Promise<MergedKeep> {
  const ours = await git.commitAt("HEAD");
  const { commit, conflicts } =
    ours === undefined || base === ours
      ? { commit: theirs, conflicts: [] }
      : await mergeCommit(git, base, ours, theirs);
  const from = ours ?? (await emptyTree(git));
  const changes = await git.list(["diff-tree", "-r", "-z", "--no-renames", "--name-status", from, commit]);
  await checkOut(git, commit);

  const files = [];
  for (let at = 0; at < changes.length; at += 2) {
    const [path, isNew] = [changes[at + 1]!, changes[at] === "A"];
    const original = isNew ? originalOf(path) : undefined;
    if (original && !conflicts.some(({ copy }) => copy === path))
      conflicts.push({ file: original, copy: path });
    if (!isOwn(path)) files.push(path);
  }
  return { files, conflicts };
}

/** Moves the branch forward to a commit. */
export async function checkOut(git: Git, commit: string): Promise<void> {
  await git.run(["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit]);
}

function emptyTree(git: Git): Promise<string> {
  return git.run(["mktree"], { input: "" });
}

async function mergeCommit(
  git: Git,
  base: string | undefined,
  ours: string,
  theirs: string,
): Promise<{ commit: string; conflicts: FileConflict[] }> {
  const index = localFile(git.folder, "merge-index");
  const env = { GIT_INDEX_FILE: index };
  for (const file of [index, `${index}.lock`]) rmSync(file, { force: true });
  const ancestor = base ?? (await emptyTree(git));
  await git.run(["read-tree", "-i", "-m", "--aggressive", ancestor, ours, theirs], { env });

  const unmerged = new Map<string, Sides>();
  const folders = new Set<string>();
  const noteFolders = (path: string): void => {
    for (const { index: end } of path.matchAll(/\//g)) folders.add(path.slice(0, end));
  };
  for (const line of await git.list(["ls-files", "-z", "--stage"], { env })) {
    const [, mode = "", id = "", stage, path = ""] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(line)!;
    if (stage === "0") noteFolders(path);
    else
      unmerged.set(
        path,
        Object.assign<Sides, object>(unmerged.get(path) ?? [], { [Number(stage) - 1]: { mode, id } }),
      );
  }
  const resolutions = new Map<string, Resolution>();
  for (const [path, sides] of unmerged) {
    const resolved = await resolve(git, path, sides);
    resolutions.set(path, resolved);
    if (resolved.kept) noteFolders(path);
  }

  const [removals, additions, conflicts] = [[] as string[], [] as string[], [] as FileConflict[]];
  for (const [path, resolved] of resolutions) {
    // One side made a folder of the same name.
    const [kept, aside] = folders.has(path) ? [undefined, resolved.kept] : [resolved.kept, resolved.aside];
    removals.push(`0 ${"0".repeat(ours.length)}\t${path}`);
    if (kept) additions.push(`${kept.mode} ${kept.id}\t${path}`);
    if (!aside) continue;
    const copy = conflictCopyOf(path, aside.id);
    additions.push(`${aside.mode} ${aside.id}\t${copy}`);
    conflicts.push({ file: path, copy });
  }
  const input = [...removals, ...additions].map((line) => `${line}\0`).join("");
  await git.run(["update-index", "-z", "--index-info"], { input, env });
  const tree = await git.run(["write-tree"], { env });
  rmSync(index, { force: true });

  const signs = (await git.ask(["config", "--type=bool", "commit.gpgSign"])) === "true";
  const args = [
    "commit-tree",
    ...(signs ? ["-S"] : []),
    "-p",
    ours,
    "-p",
    theirs,
    "-m",
    "Merge what was saved elsewhere",
    tree,
  ];
  const result = await asUser(git, args);
  if (!result.ok) throw git.failure("commit-tree", result);
  return { commit: result.stdout.toString().trim(), conflicts };
}

/** An edit beats a deletion. In a conflict the remote's version keeps the name, since others have it already. */
async function resolve(git: Git, path: string, [base, ours, theirs]: Sides): Promise<Resolution> {
  if (!ours || !theirs) {
    const left = ours ?? theirs;
    return left?.id === base?.id ? {} : { kept: left };
  }
  if (ours.id === theirs.id) return { kept: theirs };
  const both = { kept: theirs, aside: ours };
  if (![ours, theirs].every(({ mode }) => mode.startsWith("100"))) return both;

  const read = async (entry: Entry | undefined): Promise<Buffer> =>
    entry ? git.bytes(["cat-file", "blob", entry.id]) : Buffer.alloc(0);
  const store = async (input: string): Promise<Entry> => ({
    mode: theirs.mode === base?.mode ? ours.mode : theirs.mode,
    id: await git.run(["hash-object", "-w", "--stdin"], { input }),
  });
  const [old, mine, other] = [await read(base), await read(ours), await read(theirs)];
  if (isSegment(path)) return { kept: await store(unionOfSegments(other.toString(), mine.toString())) };
  if (![old, mine, other].every((bytes) => isUtf8(bytes) && !bytes.includes(0))) return both;

  const prose = PROSE.test(path) && base !== undefined;
  const { text, conflict } = mergeTexts(old.toString(), other.toString(), mine.toString(), prose);
  // Half a merge may not be valid in a file that a program reads.
  if (conflict && !prose) return both;
  return { kept: await store(text), aside: conflict ? ours : undefined };
}
