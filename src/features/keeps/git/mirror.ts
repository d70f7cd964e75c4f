import { hash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join, posix } from "node:path";
import * as z from "zod/mini";
import { RookeryError } from "../../../core/errors.js";
import { oneLine, plural } from "../../../core/text.js";
import { conflictCopyOf, originalOf } from "../../../core/three-way.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { folderMark, repositoryAt } from "../../../machine/repository.js";
import { readJsonFile } from "./keep.js";
import { localFile, MIRROR_FOLDER, ownFolder } from "./layout.js";
import type { Memfs } from "./memfs.js";
import type { FileConflict } from "./merge.js";

// Other machines fill the mirror too, from a MEMFS of their own. So it gets only what has changed in this one.

/** By path, a digest of the content. */
type Marks = ReadonlyMap<string, string>;

/** Paths are from the mirror's folder, and so from MEMFS's. */
export interface MirrorPlan {
  readonly copy: readonly string[];
  readonly remove: readonly string[];
  /** Met for the first time, and the mirror has another version. Both are kept. */
  readonly beside: readonly string[];
  /** What the mirror then has and MEMFS lacks, and what it has in another version. */
  readonly extra: readonly string[];
  readonly differing: readonly string[];
  readonly marks: Marks;
}

const storedNote = z.object({ repository: z.string(), files: z.array(z.tuple([z.string(), z.string()])) });
const MOST_NAMED = 5;

/** Changes nothing. */
export function planMirror(memfs: Memfs, keep: string): MirrorPlan {
  const root = join(keep, MIRROR_FOLDER);
  if (repositoryAt(root))
    throw new RookeryError(
      "wrong_state",
      `${root} is a repository of its own, which the mirror of MEMFS would replace.`,
      "Move it out of the keep, then sync again.",
    );
  const [marks, kept] = [marksOf(memfs.git.folder, memfs.files), marksOf(root, filesIn(root))];
  const before = lastMirrored(memfs, keep);
  const lacking = [...kept.keys()].filter((path) => !marks.has(path));
  const remove = lacking.filter((path) => before.get(path) === kept.get(path));
  const extra = lacking.filter((path) => before.get(path) !== kept.get(path));
  const [copy, beside, differing] = [[] as string[], [] as string[], [] as string[]];
  for (const [path, mark] of marks) {
    if (kept.get(path) === mark) continue;
    // A file where a folder should be, or the other way round.
    const isBlocked = extra.some((one) => one.startsWith(`${path}/`) || path.startsWith(`${one}/`));
    if (isBlocked || (kept.has(path) && before.get(path) === mark)) differing.push(path);
    else if (kept.has(path) && !before.has(path)) beside.push(path);
    else copy.push(path);
  }
  return { copy, remove, beside, extra, differing, marks };
}

/** Gives the plan that it carried out, and the conflicts that it made. */
export function mirror(memfs: Memfs, keep: string): { plan: MirrorPlan; conflicts: FileConflict[] } {
  const plan = planMirror(memfs, keep);
  const root = ownFolder(keep, MIRROR_FOLDER);
  for (const path of plan.remove) {
    rmSync(join(root, path));
    for (
      let up = posix.dirname(path);
      up !== "." && readdirSync(join(root, up)).length === 0;
      up = posix.dirname(up)
    )
      rmdirSync(join(root, up));
  }
  const put = (path: string, name: string): string => {
    const [from, place] = [join(memfs.git.folder, path), `${MIRROR_FOLDER}/${name}`];
    const to = join(ownFolder(keep, posix.dirname(place)), posix.basename(place));
    rmSync(to, { recursive: true, force: true });
    if (lstatSync(from).isSymbolicLink()) symlinkSync(readlinkSync(from), to);
    else copyFileSync(from, to);
    return place;
  };
  for (const path of plan.copy) put(path, path);
  const conflicts = plan.beside.map((path) => ({
    file: `${MIRROR_FOLDER}/${path}`,
    copy: put(path, conflictCopyOf(path, plan.marks.get(path)!)),
  }));
  const note = JSON.stringify({ repository: identityOf(memfs), files: [...plan.marks] });
  if (!existsSync(noteFile(keep)) || readFileSync(noteFile(keep), "utf8") !== note)
    writeAtomically(noteFile(keep), note);
  return { plan, conflicts };
}

export function pendingIn({ copy, remove, beside }: MirrorPlan): string[] {
  return [...copy, ...remove, ...beside];
}

export function describeMirror({ extra, differing }: MirrorPlan, { git }: Memfs): string[] {
  const named = (paths: readonly string[]): string =>
    oneLine(paths.slice(0, MOST_NAMED).join(", ")) + (paths.length > MOST_NAMED ? ", …" : "");
  // The copy of a conflict is reported as one.
  const lacking = extra.filter((path) => originalOf(path) === undefined);
  return [
    lacking.length > 0 &&
      `The mirror ${MIRROR_FOLDER}/ has ${plural(lacking.length, "file")} that ${git.folder} lacks: ${named(lacking)}. Copy what you want to MEMFS, or delete it from the mirror.`,
    differing.length > 0 &&
      `The mirror ${MIRROR_FOLDER}/ has another version of ${plural(differing.length, "file")} of ${git.folder}: ${named(differing)}. Copy it to MEMFS, or edit the file there, which replaces it.`,
  ].filter((line) => line !== false);
}

/** A repository that was made anew, even in the same place, has lost nothing. */
function lastMirrored(memfs: Memfs, keep: string): Marks {
  if (!existsSync(noteFile(keep))) return new Map();
  const { repository, files } = readJsonFile(noteFile(keep), storedNote, "Remove it.");
  return new Map(repository === identityOf(memfs) ? files : []);
}

function identityOf({ git }: Memfs): string {
  return folderMark(repositoryAt(git.folder)!.commonFolder)!;
}

function noteFile(keep: string): string {
  return localFile(keep, "mirror.json");
}

/** It follows no link. */
function filesIn(root: string, prefix = ""): string[] {
  if (!lstatSync(join(root, prefix), { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(prefix, entry.name);
    return entry.isDirectory() ? filesIn(root, path) : path;
  });
}

function marksOf(root: string, paths: readonly string[]): Marks {
  const marks = new Map<string, string>();
  for (const path of paths) {
    const file = join(root, path);
    try {
      const stats = lstatSync(file);
      if (stats.isSymbolicLink()) marks.set(path, hash("sha256", `link to ${readlinkSync(file)}`));
      else if (stats.isFile()) marks.set(path, hash("sha256", readFileSync(file)));
    } catch (error) {
      // Deleted, or a file has taken its folder's place.
      if (!["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
  }
  return marks;
}
