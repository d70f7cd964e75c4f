import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../../core/digest.js";
import { conflictCopyOf } from "../../../core/three-way.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { isActorId } from "../../agents/index.js";
import { INDEX_FILE, INSTALLED, SYNCED } from "../../personas/index.js";
import { PERSONAS } from "../../projects/index.js";
import { notesFile } from "../../views/index.js";
import { readJsonFile } from "./keep.js";
import { localFile, ownFolder } from "./layout.js";
import type { FileConflict } from "./merge.js";

// Personas, and the human's NOTES.md on each agent, are in no event, so the home's keep carries them as files.

const AGENTS = "agents";

interface Pair {
  readonly path: string;
  /** What Rookery itself put there, which is not worth carrying. */
  readonly pristine?: Buffer;
}

/** Copies each file from the side that changed to the other. Call it before and after a merge. */
export function exchangeHomeFiles(home: string, keep: string): FileConflict[] {
  const conflicts: FileConflict[] = [];
  const file = localFile(keep, "home-files.json");
  const agreed = existsSync(file) ? readJsonFile(file, z.record(z.string(), z.string()), "Remove it.") : {};
  const before = JSON.stringify(agreed);
  const [personas, marker] = [personasIn(home, keep), join(home, PERSONAS, SYNCED)];
  // A folder that was lost, even if Rookery has made it anew since, says nothing about its files.
  if (!existsSync(marker)) for (const { path } of personas) delete agreed[path];
  const copy = (from: string, path: string, to: string, name = path): void => {
    writeAtomically(
      join(ownFolder(to, posix.dirname(name)), posix.basename(name)),
      readFileSync(join(from, path)),
      { draft: to === keep ? localFile(keep, "segment") : `${join(to, name)}.new` },
    );
    chmodSync(join(to, name), statSync(join(from, path)).mode & 0o100 ? 0o700 : 0o600);
  };
  for (const { path, pristine } of [...notesIn(home), ...personas]) {
    const [mine, kept, base] = [markOf(read(home, path)), markOf(read(keep, path)), agreed[path]];
    const isMineOld = mine === base || (base === undefined && mine === markOf(pristine));
    const isReset = path.startsWith(AGENTS) && mine === markOf(pristine);
    if (mine !== kept && (isMineOld || isReset || (mine === undefined && kept !== base))) {
      if (kept !== undefined) copy(keep, path, home);
      else if (mine === base && path.startsWith(PERSONAS)) rmSync(join(home, path));
    } else if (mine !== kept && mine === undefined) {
      rmSync(join(keep, path));
    } else if (mine !== kept) {
      if (kept !== undefined && kept !== base) {
        conflicts.push({ file: path, copy: conflictCopyOf(path, kept) });
        copy(keep, path, keep, conflictCopyOf(path, kept));
      }
      copy(home, path, keep);
    }
    const now = markOf(read(keep, path));
    if (now === undefined) delete agreed[path];
    else agreed[path] = now;
  }
  if (JSON.stringify(agreed) !== before) writeAtomically(file, JSON.stringify(agreed));
  if (!existsSync(marker) && personas.some(({ path }) => path in agreed)) writeAtomically(marker, "");
  return conflicts;
}

function notesIn(home: string): Pair[] {
  const folder = join(home, AGENTS);
  return (existsSync(folder) ? readdirSync(folder).filter(isActorId) : [])
    .map((agent) => ({ path: `${AGENTS}/${agent}/NOTES.md`, pristine: Buffer.from(notesFile(agent)) }))
    .filter(({ path }) => read(home, path) !== undefined);
}

/** A link in the home stays as it is, and is not carried. */
function personasIn(home: string, keep: string): Pair[] {
  return [...new Set([...filesIn(home, PERSONAS), ...filesIn(keep, PERSONAS)])]
    .filter((path) => path !== `${PERSONAS}/${INDEX_FILE}` && !isLinked(home, path))
    .map((path) => ({ path, pristine: read(home, path.replace("/", `/${INSTALLED}`)) }));
}

function filesIn(root: string, folder: string): string[] {
  if (!lstatSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !name.startsWith("."))
    .flatMap((entry) =>
      entry.isFile() ? `${folder}/${entry.name}` : filesIn(root, `${folder}/${entry.name}`),
    );
}

function isLinked(root: string, path: string): boolean {
  const parts = path.split("/");
  return parts.some((_, index) => {
    const stats = lstatSync(join(root, ...parts.slice(0, index + 1)), { throwIfNoEntry: false });
    return stats !== undefined && !(index === parts.length - 1 ? stats.isFile() : stats.isDirectory());
  });
}

/** Nothing unless it is a regular file with no link on the way. */
function read(root: string, path: string): Buffer | undefined {
  return !isLinked(root, path) && existsSync(join(root, path)) ? readFileSync(join(root, path)) : undefined;
}

function markOf(content: Buffer | undefined): string | undefined {
  return content && digest(content.toString("latin1"));
}
