import { mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, RookeryError } from "../../core/errors.js";
import { writeUserFile } from "../../machine/atomic-write.js";
import { fingerprint } from "./copies.js";
import type { SettingsEdit } from "./draft.js";
import { isFolder, missingFolders, readText, realPath } from "./files.js";
import { readManifest, type SetupManifest, writeManifest, writePrivately } from "./manifest.js";
import { isChange } from "./plan.js";

/** Makes all of one harness's edits, or none. */
export function applyEdits(edits: readonly SettingsEdit[], home: string): void {
  const manifest = readManifest(home);
  const done: SettingsEdit[] = [];
  try {
    for (const edit of edits) {
      if (isChange(edit) && isStillDue(edit)) {
        if (edit.backup) writePrivately(edit.backup, edit.before!);
        put(edit, edit.after, manifest);
        done.push(edit);
      }
      record(edit, manifest);
    }
    writeManifest(home, manifest);
  } catch (cause) {
    for (const edit of done.toReversed()) put(edit, edit.before, manifest);
    if (cause instanceof RookeryError) throw cause;
    throw new RookeryError(
      "storage",
      `A file could not be written (${messageOf(cause)}).`,
      "Mend that, then run setup again.",
      { cause },
    );
  }
}

/** Another harness may have made the same edit to a file that both use. */
function isStillDue({ path, before, after }: SettingsEdit): boolean {
  const now = readText(path);
  if (now === before || now === after) return now === before;
  throw new RookeryError("stale_version", `${path} changed after setup read it.`, "Run setup again.", {
    details: { file: path },
  });
}

function put({ path, kind }: SettingsEdit, text: string | undefined, manifest: SetupManifest): void {
  const real = realPath(path);
  if (text === undefined) {
    rmSync(real, { force: true });
    removeEmptyFolders(dirname(real), manifest);
    return;
  }
  const folders = missingFolders(real);
  mkdirSync(dirname(real), { recursive: true });
  manifest.folders = [...new Set([...manifest.folders, ...folders])];
  // A new file is private, since the harness may later keep API keys in it. A file that exists keeps its mode.
  writeUserFile(real, text, kind === "settings" ? 0o600 : undefined);
}

/** Without the manifest, the skill's and the plugin's folders are still known by name. */
const OWN_FOLDER = /[/\\](?:rookery-memory(?:[/\\][^/\\]+)?|extensions[/\\]rookery)$/;

function removeEmptyFolders(folder: string, manifest: SetupManifest): void {
  const own = manifest.folders.includes(folder) || OWN_FOLDER.test(folder);
  if (!own || !isFolder(folder) || readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  manifest.folders = manifest.folders.filter((created) => created !== folder);
  removeEmptyFolders(dirname(folder), manifest);
}

function record({ path, kind, after, empties = {} }: SettingsEdit, manifest: SetupManifest): void {
  const real = realPath(path);
  if (kind !== "settings" && after !== undefined) manifest.copies[real] = fingerprint(after);
  else delete manifest.copies[real];
  if (Object.keys(empties).length > 0) manifest.empties[real] = empties;
  else delete manifest.empties[real];
}
