import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { messageOf, RookeryError } from "../../../core/errors.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { readJson } from "../../../machine/plain-files.js";
import {
  checkoutOf,
  folderMark,
  mainRoot,
  type Repository,
  repositoryAt,
} from "../../../machine/repository.js";
import { wasUsedBeforeTrust } from "../local/checkouts.js";

// Which checkouts a human trusts. That is noted by what the disk says of their folders, which no clone, archive
// or copy brings along. It is in no event, so it stays on this machine.

const VERDICT = z.object({
  trusted: z.boolean(),
  /** Those of `anchorsOf` at the time. */
  anchors: z.array(z.string()),
  /** The marks under which its pages were logged. */
  checkouts: z.array(z.string()),
});

/** `inherited` is the trust of a checkout that was in use before Rookery asked for any. */
export type TrustStatus = "trusted" | "inherited" | "revoked" | "unknown";

export function trustFolder(home: string): string {
  return join(home, "trust");
}

/** Of the checkout or plain folder at `root`. A worktree has its main checkout's. */
export function standingOf(home: string, root: string): TrustStatus {
  const main = mainOf(root);
  const verdict = readJson(join(trustFolder(home), verdictName(main)), VERDICT);
  if (verdict && !verdict.trusted) return "revoked";
  // The folder may have been emptied and filled anew.
  if (verdict)
    return anchorsOf(main).some((anchor) => verdict.anchors.includes(anchor)) ? "trusted" : "unknown";
  const git = ownGitFolder(main);
  return git !== undefined && wasUsedBeforeTrust(home, folderMark(git)!) ? "inherited" : "unknown";
}

/** `checkouts` are the marks under which its pages are logged. */
export function setTrust(home: string, root: string, checkouts: readonly string[], trusted: boolean): void {
  const main = mainOf(root);
  // A folder without git has nothing else by which to tell its own `.rookery` from a later one.
  if (trusted && anchorsOf(main).length === 0) mkdirSync(join(main, ".rookery"));
  writeNote(home, verdictName(main), JSON.stringify({ trusted, anchors: anchorsOf(main), checkouts }));
}

/** For a checkout whose pages 0.1.0 logged, but which its list lacks: one that names its project, or an old one. */
export function inheritTrust(home: string, root: string, checkouts: readonly string[]): void {
  const main = mainOf(root);
  if (existsSync(join(trustFolder(home), verdictName(main))) || ownGitFolder(main) === undefined) return;
  try {
    setTrust(home, root, checkouts, true);
  } catch {
    // A read must answer in a home that cannot be written to. The pages wait until it can.
  }
}

/** The marks of the checkouts whose trust was revoked. */
export function revokedCheckouts(home: string): string[] {
  const folder = trustFolder(home);
  const verdicts = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) =>
    name.endsWith(".json") ? (readJson(join(folder, name), VERDICT) ?? []) : [],
  );
  return verdicts.flatMap(({ trusted, checkouts }) => (trusted ? [] : checkouts));
}

export function writeNote(home: string, name: string, text: string): void {
  try {
    writeAtomically(join(trustFolder(home), name), text);
  } catch (cause) {
    throw new RookeryError(
      "storage",
      `${trustFolder(home)} could not be written (${messageOf(cause)}).`,
      "Check its permissions and free space.",
      { cause },
    );
  }
}

function verdictName(main: string): string {
  return `${folderMark(main)}.json`;
}

/** An archive can hold a `.git` that names any repository. Only a real worktree is named by that repository too. */
function mainOf(root: string): string {
  const repository = repositoryAt(root);
  return repository && isWorktree(repository) ? mainRoot(repository) : root;
}

function isWorktree(repository: Repository): boolean {
  const { root, gitFolder, commonFolder } = repository;
  const main = mainRoot(repository);
  const back = join(gitFolder, "gitdir");
  return (
    existsSync(back) &&
    isSame(repositoryAt(main)?.commonFolder ?? main, commonFolder) &&
    isSame(dirname(realpathSync.native(gitFolder)), join(commonFolder, "worktrees")) &&
    isSame(dirname(resolve(gitFolder, readFileSync(back, "utf8").trim())), root)
  );
}

/** Nothing where the repository that `root` names has its checkout elsewhere. */
function ownGitFolder(root: string): string | undefined {
  // A bare repository stands in for the main checkout of its worktrees.
  const git = realpathSync.native(repositoryAt(root)?.commonFolder ?? root);
  return isSame(checkoutOf(git), root) ? git : undefined;
}

function isSame(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync.native(a) === realpathSync.native(b);
}

/**
 * The folders that a new clone or a newly unpacked archive would replace. Where a disk keeps no birth times,
 * the time of their last change stands in, so these are ones whose entries seldom change.
 */
function anchorsOf(main: string): string[] {
  const git = repositoryAt(main)?.commonFolder ?? main;
  return [join(git, "refs"), join(main, ".rookery"), join(main, ".shob")].flatMap((path) => {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino.toString(36)}-${(stats.birthtimeNs || stats.ctimeNs).toString(36)}` : [];
  });
}
