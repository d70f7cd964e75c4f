import { join, relative, sep } from "node:path";
import { RookeryError } from "../../../core/errors.js";
import { clip, oneLine, plural } from "../../../core/text.js";
import { isInside, resolvedPath } from "../../../machine/paths.js";
import { ATTRIBUTES_FILE, CONFIG_FILE, configOf } from "./config.js";
import { Git, type GitResult } from "./git.js";
import { type Junk, junkAt } from "./junk.js";
import type { Keep } from "./keep.js";
import {
  EVENTS_FOLDER,
  isSegment,
  LEFT_OUT_FOLDER,
  MIRROR_FOLDER,
  OWN_FOLDER,
  REWRITE_MARK,
} from "./layout.js";
import { isVital, untrackedIn, type Vital, vitalInKeep, wantedByRepository } from "./vital.js";

/** What a commit would hold now, and what it would leave out. */
export interface Unsaved {
  /** New, changed or deleted. */
  readonly paths: readonly string[];
  /** Those of them that are not staged as they are. */
  readonly unstaged: { readonly present: readonly string[]; readonly deleted: readonly string[] };
  readonly junk: readonly Junk[];
  /** Folders with a repository of their own, whose files git does not save. */
  readonly nested: readonly string[];
  /** Capped or mirrored files that the repository's own ignore rules exclude. */
  readonly ignored: readonly string[];
  /** The Rookery home, if it lies in the folder. */
  readonly home?: string;
}

/** No ignore rule keeps these out. */
const OWN_PATHS = [EVENTS_FOLDER, CONFIG_FILE, ATTRIBUTES_FILE, LEFT_OUT_FOLDER, REWRITE_MARK];
const NOBODY = { name: "Rookery", email: "rookery@localhost.invalid" };
const UNMERGED = /^(?:U.|.U|AA|DD)/;
const MOST_LISTED = 30;

export async function unsavedIn(git: Git, home: string, vital: Vital, skipJunk = false): Promise<Unsaved> {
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
  const [listed, inHome] = await Promise.all([
    git.list([...status, "--ignored=matching", "--", ".", ...(inner ? [excluding(inner)] : [])]),
    // An agent that lives in the user's own folder has the keep's files in the usual home.
    inner === OWN_FOLDER ? git.list([...status, "--ignored=matching", "--", ...OWN_PATHS]) : [],
  ]);
  const all = [...listed, ...inHome];
  const entries = all.filter((entry) => !entry.startsWith("!!"));
  const hidden = all.filter((entry) => entry.startsWith("!!")).map((entry) => entry.slice(3));
  const { rescued, ignored } = await amongIgnored(git, hidden, vital);
  const [paths, junk, nested] = [new Set<string>(), new Map<string, Junk>(), [] as string[]];
  const [present, deleted] = [new Set<string>(), [] as string[]];
  for (const entry of [...entries, ...rescued.map((path) => `?? ${path}`)]) {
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
  return { paths: [...paths], unstaged, junk: [...junk.values()], nested, ignored, home: inner };
}

/** `hidden` are the files and folders that some ignore rule matches. Gives what is saved all the same, and what is missed. */
async function amongIgnored(
  git: Git,
  hidden: readonly string[],
  vital: Vital,
): Promise<{ rescued: string[]; ignored: string[] }> {
  const holds = (outer: string, path: string): boolean => `${path}/`.startsWith(outer.replace(/\/?$/, "/"));
  const places = [...OWN_PATHS, ...vital.files, ...vital.folders].filter((place) =>
    hidden.some((one) => holds(one, place) || holds(place, one)),
  );
  if (places.length === 0) return { rescued: [], ignored: [] };
  const untracked = await untrackedIn(git, places);
  const vitals = untracked.filter((path) => isVital(vital, path));
  const wanted = new Set(vitals.length > 0 ? await wantedByRepository(git, places) : []);
  return {
    rescued: [...untracked.filter(isOwn), ...vitals.filter((path) => wanted.has(path))],
    ignored: vitals.filter(
      (path) => !wanted.has(path) && (vital.files.includes(path) || holds(MIRROR_FOLDER, path)),
    ),
  };
}

export function unsavedInKeep(keep: Keep, home: string): Promise<Unsaved> {
  const config = configOf(keep);
  return unsavedIn(new Git(keep.folder), home, vitalInKeep(keep, config), config.skipJunk);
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
  const result = await asUser(git, ["commit", "--quiet", "--file=-"], messageFor(paths, events));
  if (result.ok) return true;
  // A change of line endings alone can look like a change until it is staged.
  if ((await git.attempt(["diff", "--cached", "--quiet"])).ok) return false;
  throw git.failure(
    "commit",
    result,
    "Nothing is lost. If a git hook of yours refused it, satisfy that hook, then sync again.",
  );
}

/** For a command that makes a commit. Where git does not know who the user is, it is made as Rookery. */
export async function asUser(git: Git, args: readonly string[], input?: string): Promise<GitResult> {
  const result = await git.attempt(args, { input });
  const env = result.ok ? undefined : await standInFor(git);
  return env ? git.attempt(args, { input, env }) : result;
}

async function standInFor(git: Git): Promise<Record<string, string> | undefined> {
  if ((await git.ask(["var", "GIT_AUTHOR_IDENT"])) && (await git.ask(["var", "GIT_COMMITTER_IDENT"])))
    return undefined;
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
  return (
    isSegment(path) ||
    path.startsWith(`${LEFT_OUT_FOLDER}/`) ||
    [CONFIG_FILE, ATTRIBUTES_FILE, REWRITE_MARK].includes(path)
  );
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
