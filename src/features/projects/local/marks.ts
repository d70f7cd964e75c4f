import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "ini";
import { askGit } from "../../../machine/git.js";
import { checkoutOf, folderMark, repositoryAt, settingsOf } from "../../../machine/repository.js";
import { type Marks, mergeMarks, NO_MARKS, remoteMark } from "../project.js";
import { type Checkouts, readCheckouts, writeCheckouts } from "./checkouts.js";
import { plainMark } from "./plain-folders.js";

const LONGEST_CLONE_CHAIN = 3;

/** Everything that may identify the repository with this git folder. */
export async function readMarks(commonFolder: string, home: string): Promise<Marks> {
  const name = configOf(commonFolder).rookery?.project;
  if (typeof name === "string" && name !== "") return { ...NO_MARKS, remotes: [`named:${name}`] };

  const checkouts = readCheckouts(home);
  const before = JSON.stringify(checkouts);
  let marks = await marksOf(commonFolder, checkouts, LONGEST_CLONE_CHAIN);
  if (JSON.stringify(checkouts) !== before) writeCheckouts(home, checkouts);

  // Another checkout may have gained its remote since it last stored a memory.
  for (const [mark, { folder }] of Object.entries(checkouts)) {
    if (marks.folders.includes(mark) || folderMark(folder) !== mark) continue;
    const { remote = "", source = "" } = originOf(folder);
    if (marks.remotes.includes(remote) || (source && marks.folders.includes(folderMark(source) ?? ""))) {
      marks = mergeMarks(marks, { ...NO_MARKS, folders: foldersOf(folder, mark) });
    }
  }
  return marks;
}

async function marksOf(folder: string, checkouts: Checkouts, hops: number): Promise<Marks> {
  const mark = folderMark(folder);
  if (mark === undefined) return NO_MARKS;
  const known = checkouts[mark]?.roots;
  const roots = known?.length ? known : await rootsOf(folder);
  checkouts[mark] = { folder, roots, used: hops === LONGEST_CLONE_CHAIN || checkouts[mark]?.used };

  const { remote, source } = originOf(folder);
  const marks = { folders: foldersOf(folder, mark), remotes: remote === undefined ? [] : [remote], roots };
  // A clone of a folder on this machine is the same project as that folder.
  return source !== undefined && hops > 0
    ? mergeMarks(marks, await marksOf(source, checkouts, hops - 1))
    : marks;
}

/** With the mark of its checkout, which may have been a project before it had git. */
function foldersOf(gitFolder: string, mark: string): string[] {
  const plain = plainMark(checkoutOf(gitFolder));
  return plain === undefined ? [mark] : [mark, plain];
}

/**
 * Where a repository was cloned from: an address, or a git folder on this machine. Only `origin`
 * counts, or else the first remote, because others may be templates or libraries merged in.
 */
function originOf(folder: string): { remote?: string; source?: string } {
  const config = configOf(folder);
  const first = Object.keys(config).find((section) => section.startsWith("remote "));
  const url = (config['remote "origin"'] ?? config[first ?? ""])?.url;
  if (typeof url !== "string") return {};
  const remote = remoteMark(url);
  if (remote !== undefined) return { remote };
  const path = resolve(dirname(folder), url.startsWith("file:///") ? fileURLToPath(url) : url);
  if (!existsSync(join(path, "HEAD")) && !existsSync(join(path, ".git"))) return {};
  return { source: repositoryAt(path)?.commonFolder ?? path };
}

function configOf(folder: string): Record<string, Record<string, unknown> | undefined> {
  return parse(settingsOf(folder));
}

async function rootsOf(folder: string): Promise<string[]> {
  // A shallow clone's first commit is only where its history was cut.
  if (existsSync(join(folder, "shallow"))) return [];
  const roots = await askGit(folder, [
    "--git-dir=.",
    "rev-list",
    "--max-parents=0",
    "--first-parent",
    "HEAD",
    "--",
  ]);
  // With no commit yet, or no git, the other marks still hold, and the next write asks again.
  return roots?.split("\n").filter(Boolean) ?? [];
}
