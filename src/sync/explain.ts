import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isInside, resolvedPath } from "../local/paths.js";
import { isOwn, pointersIn, unsavedIn } from "./checkpoint.js";
import { configOf } from "./config.js";
import { Git } from "./git.js";
import type { Keep } from "./keep.js";
import { gitFolderOf } from "./layout.js";
import { trackingRef } from "./remote.js";
import { cappedFiles, describeSize, isOver } from "./size-gate.js";
import { countUnpushed } from "./unpushed.js";

export interface PathStatus {
  readonly path: string;
  /** It is on the remote as it is here. */
  readonly saved: boolean;
  readonly reason: string;
}

/** `path` is from the keep's folder. */
export async function explainPath(keep: Keep, home: string, path: string): Promise<PathStatus> {
  const reason = await obstacleFor(keep, home, path);
  return {
    path: join(keep.folder, path),
    saved: reason === undefined,
    reason: reason ?? "It is saved and pushed.",
  };
}

async function obstacleFor(keep: Keep, home: string, path: string): Promise<string | undefined> {
  gitFolderOf(keep.folder);
  const [git, config] = [new Git(keep.folder), configOf(keep)];
  const unsaved = await unsavedIn(git, home, config.skipJunk);
  const isUnder = (folder: string): boolean => `${path}/`.startsWith(folder.replace(/\/?$/, "/"));
  const holds = (file: string): boolean => path === "" || `${file}/`.startsWith(`${path}/`);
  const literal = `:(literal)${path || "."}`;

  if (path.split("/").includes(".git")) return "It is one of git's own files.";
  if (unsaved.home !== undefined && isUnder(unsaved.home) && !isOwn(path))
    return "It is in Rookery's home, whose records travel as events.";
  const nested = [...unsaved.nested, ...(await pointersIn(git))].find(isUnder);
  if (nested)
    return `It is in the nested repository ${nested}, whose files git does not save. Remove that .git, or make it a keep.`;
  const isTracked = (await git.list(["ls-files", "-z", "--", literal])).length > 0;
  const junk = unsaved.junk.find((one) => isUnder(one.path));
  if (junk && (!isTracked || junk.path === `${path}/`))
    return `The junk filter skips ${junk.path} as ${junk.reason}. \`rookery keep set --no-skip-junk\` turns it off.`;
  const [source, line, pattern] = (
    await git.attempt(["check-ignore", "-z", "--verbose", "--stdin"], { input: `./${path}` })
  ).stdout
    .toString()
    .split("\0");
  if (pattern && !pattern.startsWith("!") && !isOwn(path))
    return `It is ignored by the rule "${pattern}" in ${source}, line ${line}.`;

  if (unsaved.paths.some(holds)) {
    const over = cappedFiles(keep, config).filter(isOver);
    return over.length > 0
      ? `The size gate stops the sync: ${over.map(describeSize).join(" ")}`
      : "It has changed since the last sync, and the next one saves it.";
  }
  if (!lstatSync(join(keep.folder, path), { throwIfNoEntry: false })) return "There is no such file.";
  if (!isTracked) return "Git saves no empty folder, and nothing that is not a file.";
  if (!isInside(resolvedPath(keep.folder), resolvedPath(join(keep.folder, path))))
    return "It is a link that leads out of the keep. Git saves the link, and not what it leads to.";
  const unpushed = await countUnpushed(git, await git.commitAt(trackingRef(keep)), [literal]);
  return unpushed > 0 ? "It is committed, and the next sync pushes it." : undefined;
}
