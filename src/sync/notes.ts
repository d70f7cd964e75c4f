import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { isActorId } from "../agents/identity.js";
import { notesFile } from "../agents/view-files.js";
import { digest } from "../core/digest.js";
import { conflictCopyOf } from "../core/three-way.js";
import { readJsonFile, replaceFile } from "./keep.js";
import { localFile, ownFolder } from "./layout.js";
import type { FileConflict } from "./merge.js";

// The human's NOTES.md on each agent is in no event, so the home's keep carries it as a file.

const AGENTS = "agents";
const NOTES = "NOTES.md";

/** Copies each file from the side that changed to the other. Call it before and after a merge. */
export function exchangeNotes(home: string, keep: string): FileConflict[] {
  const conflicts: FileConflict[] = [];
  const file = localFile(keep, "notes.json");
  const agreed = existsSync(file) ? readJsonFile(file, z.record(z.string(), z.string()), "Remove it.") : {};
  const before = JSON.stringify(agreed);
  const folder = join(home, AGENTS);
  for (const agent of existsSync(folder) ? readdirSync(folder).filter(isActorId) : []) {
    const [mine, kept] = [read(home, agent), read(keep, agent)];
    if (mine === undefined) continue;
    const untouched = mine === notesFile(agent) || digest(mine) === agreed[agent];
    if (mine !== kept && untouched && kept !== undefined) replaceFile(join(folder, agent, NOTES), kept);
    else if (mine !== kept && !untouched) {
      const target = ownFolder(keep, `${AGENTS}/${agent}`);
      if (kept !== undefined && digest(kept) !== agreed[agent]) {
        const path = `${AGENTS}/${agent}/${NOTES}`;
        const copy = conflictCopyOf(path, digest(kept));
        replaceFile(join(keep, copy), kept, localFile(keep, "segment"));
        conflicts.push({ file: path, copy });
      }
      replaceFile(join(target, NOTES), mine, localFile(keep, "segment"));
    }
    agreed[agent] = digest(read(home, agent));
  }
  if (JSON.stringify(agreed) !== before) replaceFile(file, JSON.stringify(agreed));
  return conflicts;
}

/** Nothing unless it is a regular file with no link on the way. */
function read(root: string, agent: string): string | undefined {
  const isFolder = (...names: string[]): boolean | undefined =>
    lstatSync(join(root, ...names), { throwIfNoEntry: false })?.isDirectory();
  const path = join(root, AGENTS, agent, NOTES);
  const plain =
    isFolder(AGENTS) && isFolder(AGENTS, agent) && lstatSync(path, { throwIfNoEntry: false })?.isFile();
  return plain ? readFileSync(path, "utf8") : undefined;
}
