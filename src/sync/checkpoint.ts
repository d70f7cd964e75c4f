import { join, relative, sep } from "node:path";
import { RookeryError } from "../core/errors.js";
import { clip, oneLine, plural } from "../core/text.js";
import { isInside, resolvedPath } from "../local/paths.js";
import { ATTRIBUTES_FILE, CONFIG_FILE } from "./config.js";
import type { Git } from "./git.js";
import { type Junk, junkAt } from "./junk.js";
import { EVENTS_FOLDER, isSegment, OWN_FOLDER } from "./layout.js";

/** What a commit would hold now, and what it would leave out. */
export interface Unsaved {
  /** New, changed or deleted. */
  readonly paths: readonly string[];
  /** Those of them that are not staged as they are. */
  readonly unstaged: { readonly present: readonly string[]; readonly deleted: readonly string[] };
  readonly junk: readonly Junk[];
  /** Folders with a repository of their own, whose files git does not save. */
  readonly nested: readonly string[];
  /** The Rookery home, if it lies in the folder. */
  readonly home?: string;
}

/** No ignore rule keeps these out. */
const OWN_PATHS = [EVENTS_FOLDER, CONFIG_FILE, ATTRIBUTES_FILE];
const NOBODY = { name: "Rookery", email: "rookery@localhost.invalid" };
const UNMERGED = /^(?:U.|.U|AA|DD)/;
const MOST_LISTED = 30;

export async function unsavedIn(git: Git, home: string, skipJunk: boolean): Promise<Unsaved> {
  const inner = isInside(git.folder, resolvedPath(home))
    ? relative(git.folder, resolvedPath(home)).replaceAll(sep, "/")
    : undefined;
  const status = [
    "status",
    "--porcelain",
    "-z",
    "--untracked-files=all",
    "--no-renames",
    "--ignore-submodules=dirty",
  ];
  const [entries, inHome, own] = await Promise.all([
    git.list([...status, "--", ".", ...(inner ? [excluding(inner)] : [])]),
    // An agent that lives in the user's own folder has the keep's files in the usual home.
    inner === OWN_FOLDER ? git.list([...status, "--", ...OWN_PATHS]) : [],
    git.list(["ls-files", "-z", "--others", "--", ...OWN_PATHS]),
  ]);
  const [paths, junk, nested] = [new Set<string>(), new Map<string, Junk>(), [] as string[]];
  const [present, deleted] = [new Set<string>(), [] as string[]];
  for (const entry of [...entries, ...inHome, ...own.filter(isOwn).map((path) => `?? ${path}`)]) {
    const [path, state] = [entry.slice(3), entry[1]];
    if (UNMERGED.test(entry))
      throw new RookeryError(
        "git_failed",
        `Git has an unresolved conflict in ${join(git.folder, path)}.`,
        "Resolve it and `git add` the file, then sync again.",
      );
    const skipped = state === "?" && skipJunk && !isOwn(path) ? junkAt(git.folder, path) : undefined;
    if (skipped) junk.set(skipped.path, skipped);
    else if (state === "?" && path.endsWith("/")) nested.push(path);
    else {
      paths.add(path);
      if (state === "D") deleted.push(path);
      else if (state !== " ") present.add(path);
    }
  }
  const unstaged = { present: [...present], deleted };
  return { paths: [...paths], unstaged, junk: [...junk.values()], nested, home: inner };
}

/** Nested repositories that git already tracks as a bare pointer. */
export async function pointersIn(git: Git): Promise<string[]> {
  const entries = await git.list(["ls-files", "-z", "--stage", "--", ".", excluding(EVENTS_FOLDER)]);
  return entries
    .filter((entry) => entry.startsWith("160000 "))
    .map((entry) => `${entry.slice(entry.indexOf("\t") + 1)}/`);
}

/** Stages and commits with the user's hooks. Gives whether there was anything to commit. */
export async function commit(git: Git, { paths, unstaged }: Unsaved, events: number): Promise<boolean> {
  // By name: `git add` can leave out only whole folders, and fails if one of those is ignored.
  const stage = async (flags: readonly string[], names: readonly string[]): Promise<void> => {
    if (names.length > 0)
      await git.run(["update-index", ...flags, "-z", "--stdin"], { input: `${names.join("\0")}\0` });
  };
  await stage(["--force-remove"], unstaged.deleted);
  await stage(["--add", "--remove", "--replace"], unstaged.present);
  // A change of line endings alone can look like a change until it is staged.
  if ((await git.attempt(["diff", "--cached", "--quiet"])).ok) return false;

  const result = await git.attempt(["commit", "--quiet", "--file=-"], {
    input: messageFor(paths, events),
    env: await identityFor(git),
  });
  if (result.ok) return true;
  throw git.failure(
    "commit",
    result,
    "Nothing is lost. If a git hook of yours refused it, satisfy that hook, then sync again.",
  );
}

/** Nothing where git knows who the user is. */
export async function identityFor(git: Git): Promise<Record<string, string>> {
  const known = await Promise.all(
    ["AUTHOR", "COMMITTER"].map((role) => git.ask(["var", `GIT_${role}_IDENT`])),
  );
  if (known.every(Boolean)) return {};
  const name = (await git.ask(["config", "user.name"])) || NOBODY.name;
  const email = (await git.ask(["config", "user.email"])) || NOBODY.email;
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}

export function isOwn(path: string): boolean {
  return isSegment(path) || path === CONFIG_FILE || path === ATTRIBUTES_FILE;
}

/** It names files and counts events, and quotes no stored text: a purge could not reach it here. */
function messageFor(paths: readonly string[], events: number): string {
  const files = paths.filter((path) => !isOwn(path)).map((path) => clip(oneLine(path), 100));
  const parts = [
    files.length > 0 && (files.length <= 2 ? files.join(" and ") : plural(files.length, "file")),
    paths.some(isSegment) && (events > 0 ? plural(events, "event") : "events"),
  ];
  const subject = `Save ${parts.filter(Boolean).join(", ") || "the keep's settings"}`;
  const listed = files.length > 2 ? files.slice(0, MOST_LISTED).map((file) => `- ${file}`) : [];
  if (files.length > MOST_LISTED) listed.push(`- and ${files.length - MOST_LISTED} more`);
  return `${subject}\n\n${listed.join("\n")}`;
}

function excluding(path: string): string {
  return `:(exclude,literal)${path.replace(/\/$/, "")}`;
}
