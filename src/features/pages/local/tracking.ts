import { existsSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { writeUserFile } from "../../../machine/atomic-write.js";
import { askGit } from "../../../machine/git.js";
import { resolvedPath } from "../../../machine/paths.js";
import { mainRoot, type Repository } from "../../../machine/repository.js";
import { joinLike, linesOf } from "../rules/markdown.js";
import { OWN_FOLDER, SHOB_FOLDER } from "../rules/page.js";

// What git makes of a repository's pages.

const MOST_COMMITS_COUNTED = 100;
const HIDING = `/.gitignore\n/${basename(OWN_FOLDER)}/\n`;

/** See `Checkout.tracking`. Pages that are already committed are never hidden. */
export async function tracking(
  repository: Repository,
  folder: string,
  wanted?: "track" | "hide",
): Promise<boolean> {
  const root = mainRoot(repository);
  const path = relative(root, folder).replaceAll(sep, "/");
  const committed = Boolean(await askGit(root, ["ls-files", "--", path]));
  if (wanted === "track") await trackingWithoutGit(root, wanted);
  if (wanted !== undefined) await setExcluded(repository, `/${path}`, wanted === "hide" && !committed);
  return committed || (await askGit(root, ["check-ignore", "--", path])) === undefined;
}

/** With no `.git/info/exclude` yet, a file beside the pages keeps a later `git init` from showing them. */
export async function trackingWithoutGit(root: string, wanted?: "track" | "hide"): Promise<boolean> {
  const file = join(root, dirname(OWN_FOLDER), ".gitignore");
  if (wanted === undefined || resolvedPath(file) !== file) return false;
  if (wanted === "hide" && !lstatSync(file, { throwIfNoEntry: false })) writeUserFile(file, HIDING);
  if (wanted === "track" && existsSync(file) && readFileSync(file, "utf8") === HIDING) rmSync(file);
  return false;
}

export async function commitsAfter({ root }: Repository, time: string): Promise<number> {
  // Git dates a commit to the second, so one of the same second does not count as later.
  const since = `--since=${Math.floor(Date.parse(time) / 1000) + 1} +0000`;
  // A commit that holds STATE itself is as new as it, and so are those before.
  const states = [OWN_FOLDER, SHOB_FOLDER].map((folder) => `:(top,icase)${folder}/STATE.md`);
  const saved = (await askGit(root, ["rev-list", "-1", since, "HEAD", "--", ...states]))?.trim();
  const range = saved ? `${saved}..HEAD` : "HEAD";
  return Number(
    (await askGit(root, ["rev-list", "--count", `-${MOST_COMMITS_COUNTED}`, since, range, "--"])) ?? 0,
  );
}

async function setExcluded({ commonFolder }: Repository, pattern: string, excluded: boolean): Promise<void> {
  const file = join(commonFolder, "info", "exclude");
  const before = existsSync(file) ? readFileSync(file, "utf8") : "";
  const lines = linesOf(before);
  if (lines.includes(pattern) === excluded) return;
  const others = lines.filter((line) => line !== pattern);
  if (excluded && others.at(-1) === "") others.pop();
  writeUserFile(file, joinLike(before, excluded ? [...others, pattern, ""] : others));
}
