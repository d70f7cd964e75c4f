import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { asRookeryError } from "../../core/errors.js";
import { erasedIds } from "../../engine/erased.js";
import type { Context } from "../../engine/operation.js";
import { homeOf } from "../../engine/workplace.js";
import type { Check } from "../../store/port.js";
import { keepsFor, withKeeps } from "./choose.js";
import { unsavedInKeep } from "./git/checkpoint.js";
import { configOf } from "./git/config.js";
import { type Keep, keepsFolder, readKeeps } from "./git/keep.js";
import { gitFolderOf } from "./git/layout.js";
import { readLedger } from "./git/ledger.js";
import { leavesOutAny } from "./git/left-out.js";
import { ignoredIn, readMemfs } from "./git/memfs.js";
import { describeMirror, planMirror } from "./git/mirror.js";
import { blankSegments, segmentsMention } from "./git/segments.js";
import { cappedFiles, describeSize, isNear, isOver } from "./git/size-gate.js";
import { describeIgnored } from "./git/vital.js";
import { problemsIn } from "./pull.js";

// What `doctor` and `purge` do about keeps.

const PURGE_WAIT_MS = 5000;

export async function checkKeeps(context: Context): Promise<Check[]> {
  const checks = [];
  for (const keep of keepsFor(context))
    checks.push({ name: `keep ${keep.name}`, ...(await checkKeep(keep, homeOf(context))) });
  return checks;
}

async function checkKeep(keep: Keep, home: string): Promise<Omit<Check, "name">> {
  try {
    gitFolderOf(keep.folder);
    const memfs = await readMemfs(keep, home);
    const ignored = ignoredIn(await unsavedInKeep(keep, home), memfs);
    const files = cappedFiles(keep, configOf(keep));
    const failure = keep.last?.failure && `The last sync failed: ${keep.last.failure}`;
    const notes = [
      ...files.filter(isNear).map(describeSize),
      ...describeIgnored(ignored),
      ...(memfs ? describeMirror(planMirror(memfs, keep.folder), memfs) : []),
      ...problemsIn(readLedger(keep.folder)),
      ...(failure ? [failure] : []),
    ];
    if (notes.length > 0) return { ok: !files.some(isOver), warning: true, detail: notes.join(" ") };
    return { ok: true, detail: keep.last ? `synced at ${keep.last.at}` : "not synced yet" };
  } catch (error) {
    return { ok: false, detail: asRookeryError(error).message };
  }
}

/** Blanks a purged record in every keep's segments at once. Gives the places that this cannot reach. */
export async function blankInKeeps(context: Context, record: string): Promise<string[]> {
  const { home } = context.ports.files;
  if (!home) return [];
  const root = keepsFolder(home);
  if (!existsSync(root)) return [];
  const keeps = readKeeps(home);
  const others = "other homes, which erase it from their logs when they next sync";
  try {
    return await withKeeps(
      context,
      async () => {
        // Also those in the home that are no longer synced.
        const inHome = readdirSync(root).map((name) => join(root, name));
        const histories = [];
        const erased = await context.read((snapshot) => erasedIds(snapshot, [record]));
        for (const folder of new Set([...keeps.map((keep) => keep.folder), ...inHome])) {
          if (!existsSync(join(folder, ".git"))) continue;
          blankSegments(folder, erased);
          const keep = keeps.find((one) => one.folder === folder);
          // A left-out project's lines can be gone from the segments and still be in earlier commits.
          if (segmentsMention(folder, record) || leavesOutAny(folder))
            histories.push(
              keep ? historyOf(keep) : `the git history of ${folder}, which is no longer synced`,
            );
        }
        return [...histories, others];
      },
      PURGE_WAIT_MS,
    );
  } catch (error) {
    const files = `the files of keeps, until the next sync (${asRookeryError(error).problem})`;
    return [...keeps.map(historyOf), files, others];
  }
}

export function historyOf({ name }: Keep): string {
  return `the git history of the keep ${name}, here and on its remote, until you run \`rookery keep rewrite ${name} --yes\``;
}
