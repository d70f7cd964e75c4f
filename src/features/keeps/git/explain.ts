import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { isInside, resolvedPath } from "../../../machine/paths.js";
import { isOwn, pointersIn, unsavedInKeep } from "./checkpoint.js";
import { configOf } from "./config.js";
import { Git } from "./git.js";
import type { Keep } from "./keep.js";
import { gitFolderOf, MIRROR_FOLDER } from "./layout.js";
import { readMemfs } from "./memfs.js";
import { pendingIn, planMirror } from "./mirror.js";
import { trackingRef } from "./remote.js";
import { cappedFiles, describeSize, isOver } from "./size-gate.js";
import { countUnpushed } from "./unpushed.js";

export interface PathStatus {
  readonly path: string;
  /** It is on the remote as it is here. */
  readonly saved: boolean;
  readonly reason: string;
}

/** A file or folder of a keep. */
export interface KeepPath {
  readonly keep: Keep;
  /** From the keep's folder, or from its MEMFS. */
  readonly path: string;
  readonly inMemfs?: boolean;
}

export function fileAt({ keep, path, inMemfs }: KeepPath): string {
  return join(inMemfs ? keep.memfs! : keep.folder, path);
}

export async function explainPath(place: KeepPath, home: string): Promise<PathStatus> {
  const { keep, path, inMemfs } = place;
  gitFolderOf(keep.folder);
  const reason = path.split("/").includes(".git")
    ? "It is one of git's own files."
    : await (inMemfs ? obstacleInMemfs : obstacleFor)(keep, home, path);
  return {
    path: fileAt(place),
    saved: reason === undefined,
    reason: reason ?? "It is saved and pushed.",
  };
}

async function obstacleInMemfs(keep: Keep, home: string, path: string): Promise<string | undefined> {
  const memfs = (await readMemfs(keep, home))!;
  const plan = planMirror(memfs, keep.folder);
  if ([...memfs.unsaved.paths, ...pendingIn(plan)].some(within(path))) return whyWaiting(keep);
  if (plan.differing.some(within(path)))
    return `The keep's mirror has another version, in ${MIRROR_FOLDER}/. An edit here replaces that.`;
  if (memfs.files.some(within(path))) return obstacleFor(keep, home, posix.join(MIRROR_FOLDER, path));
  if (!lstatSync(join(memfs.git.folder, path), { throwIfNoEntry: false })) return "There is no such file.";
  return (await ignoreRuleFor(memfs.git, path)) ?? "Git saves no empty folder, and no nested repository.";
}

async function obstacleFor(keep: Keep, home: string, path: string): Promise<string | undefined> {
  const git = new Git(keep.folder);
  const unsaved = await unsavedInKeep(keep, home);
  const isUnder = (folder: string): boolean => `${path}/`.startsWith(folder.replace(/\/?$/, "/"));
  const literal = `:(literal)${path || "."}`;

  if (unsaved.home !== undefined && isUnder(unsaved.home) && !isOwn(path))
    return "It is in Rookery's home, whose records travel as events.";
  const nested = [...unsaved.nested, ...(await pointersIn(git))].find(isUnder);
  if (nested)
    return `It is in the nested repository ${nested}, whose files git does not save. Remove that .git, or make it a keep.`;
  const isTracked = (await git.list(["ls-files", "-z", "--", literal])).length > 0;
  const junk = unsaved.junk.find((one) => isUnder(one.path));
  if (junk && (!isTracked || junk.path === `${path}/`))
    return `The junk filter skips ${junk.path} as ${junk.reason}. \`rookery keep set --no-skip-junk\` turns it off.`;
  if (unsaved.paths.some(within(path))) return whyWaiting(keep);
  const rule = isTracked || isOwn(path) ? undefined : await ignoreRuleFor(git, path);
  if (rule) return rule;
  if (!lstatSync(join(keep.folder, path), { throwIfNoEntry: false })) return "There is no such file.";
  if (!isTracked) return "Git saves no empty folder, and nothing that is not a file.";
  if (!isInside(resolvedPath(keep.folder), resolvedPath(join(keep.folder, path))))
    return "It is a link that leads out of the keep. Git saves the link, and not what it leads to.";
  const unpushed = await countUnpushed(git, await git.commitAt(trackingRef(keep)), [literal]);
  return unpushed > 0 ? "It is committed, and the next sync pushes it." : undefined;
}

function within(path: string): (file: string) => boolean {
  return (file) => path === "" || `${file}/`.startsWith(`${path}/`);
}

function whyWaiting(keep: Keep): string {
  const over = cappedFiles(keep, configOf(keep)).filter(isOver);
  return over.length > 0
    ? `The size gate stops the sync: ${over.map(describeSize).join(" ")}`
    : "It has changed since the last sync, and the next one saves it.";
}

async function ignoreRuleFor(git: Git, path: string): Promise<string | undefined> {
  const { stdout } = await git.attempt(["check-ignore", "-z", "--verbose", "--stdin"], {
    input: `./${path}`,
  });
  const [source, line, pattern] = stdout.toString().split("\0");
  return pattern && !pattern.startsWith("!")
    ? `It is ignored by the rule "${pattern}" in ${source}, line ${line}.`
    : undefined;
}
