import { existsSync } from "node:fs";
import { join } from "node:path";
import { repositoryAt } from "../../../machine/repository.js";
import { PERSONAS } from "../../projects/index.js";
import type { KeepConfig } from "./config.js";
import type { Git } from "./git.js";
import type { Keep } from "./keep.js";
import { ARCHIVE_FOLDER, MIRROR_FOLDER } from "./layout.js";
import { cappedIn, cappedInMemfs } from "./size-gate.js";

/** What is saved in spite of the user's global ignore rules, which were written with other repositories in mind. */
export interface Vital {
  /** The capped ones. */
  readonly files: readonly string[];
  /** Those that Rookery fills. */
  readonly folders: readonly string[];
}

const MOST_NAMED = 10;

export function vitalInKeep(keep: Keep, config: KeepConfig): Vital {
  const folders = [
    ARCHIVE_FOLDER,
    ...(keep.memfs === undefined ? [] : [MIRROR_FOLDER]),
    ...(keep.audience === "home" ? [PERSONAS, "agents"] : []),
  ];
  return { files: cappedIn(keep, config).map(({ file }) => file), folders };
}

export function vitalInMemfs(folder: string, config: KeepConfig): Vital {
  return { files: cappedInMemfs(folder, config).map(({ file }) => file), folders: [] };
}

/** A `.DS_Store` or a `prod.env` that strayed into such a folder is not. */
export function isVital({ files, folders }: Vital, path: string): boolean {
  if (files.includes(path)) return true;
  const folder = folders.find((one) => path.startsWith(`${one}/`));
  return folder !== undefined && (folder === MIRROR_FOLDER ? /\/[^./][^/]*$/ : /\.md$/i).test(path);
}

/** Of the untracked files under `paths`, those that no rule of the repository itself excludes. */
export function wantedByRepository(git: Git, paths: readonly string[]): Promise<string[]> {
  const local = join(repositoryAt(git.folder)!.commonFolder, "info", "exclude");
  const rules = [
    "--exclude-per-directory=.gitignore",
    ...(existsSync(local) ? [`--exclude-from=${local}`] : []),
  ];
  return untrackedIn(git, paths, rules);
}

export function untrackedIn(
  git: Git,
  paths: readonly string[],
  rules: readonly string[] = [],
): Promise<string[]> {
  return git.list([
    "ls-files",
    "-z",
    "--others",
    ...rules,
    "--",
    ...paths.map((path) => `:(literal)${path}`),
  ]);
}

export function describeIgnored(files: readonly string[]): string[] {
  if (files.length === 0) return [];
  const named = files.slice(0, MOST_NAMED).join(", ") + (files.length > MOST_NAMED ? ", …" : "");
  return [
    `Not saved, since their repository's own rules ignore them: ${named}. \`rookery keep status PATH\` names the rule.`,
  ];
}
