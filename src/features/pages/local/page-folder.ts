import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, RookeryError, systemCode } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import { writeUserFile } from "../../../machine/atomic-write.js";
import { isInside, resolvedPath } from "../../../machine/paths.js";
import {
  makeOwnFolder,
  type PageFile,
  type PageFolder,
  type SkippedFile,
  standingOf,
  untrusted,
  waitsForTrust,
} from "../../projects/index.js";
import { looksLikePage, named, OWN_FOLDER, SHOB_FOLDER } from "../rules/page.js";

/** Folders are listed up to this many entries, pages or not. */
const MOST_ENTRIES = 10 * LIMITS.pages.count;

/** The one way to a checkout's pages. `from` is the worktree that asks for those of its main checkout. */
export function pageFolderAt(home: string, root: string, checkout: string, from = root): PageFolder {
  const found = [OWN_FOLDER, SHOB_FOLDER].find((folder) => isFolder(join(root, folder)));
  const path = join(root, found ?? OWN_FOLDER);
  const standing = standingOf(home, from);
  const waits = waitsForTrust(home, standing, root, found ?? OWN_FOLDER);
  return {
    path,
    checkout,
    exists: found !== undefined,
    waits,
    trusted: standing === "trusted" || standing === "inherited",
    needsConsent:
      (found === SHOB_FOLDER && standing !== "trusted") ||
      (found !== undefined && !isInside(realpathSync.native(root), realpathSync.native(path))),
    read: () => (waits ? { files: [], skipped: [] } : readPages(path)),
    draftsOf: (name) => (waits ? [] : draftsBeside(join(path, name))),
    async write(name, text) {
      makeOwnFolder(home, standing, root, found ?? OWN_FOLDER);
      writePage(path, name, text);
    },
    remove(name) {
      if (waits) throw untrusted();
      rmSync(join(path, name), { force: true });
    },
  };
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function readPages(folder: string): { files: PageFile[]; skipped: SkippedFile[] } {
  const files: PageFile[] = [];
  const skipped: SkippedFile[] = [];
  const real = realpathSync.native(folder);
  let room: number = LIMITS.pages.totalBytes;
  for (const name of pageNames(folder, skipped)) {
    const read =
      files.length < LIMITS.pages.count
        ? readPage(real, name, room)
        : `is past the limit of ${LIMITS.pages.count} pages. Merge some.`;
    const twin = named(files, name);
    if (typeof read === "string") skipped.push({ name, reason: read });
    else if (twin) skipped.push({ name, reason: `differs from ${twin.name} only in case. Rename one.` });
    else {
      files.push(read);
      room -= Buffer.byteLength(read.text);
    }
  }
  return { files, skipped: skipped.slice(0, LIMITS.pages.count) };
}

/** The shallowest first, so that the standard pages are never the ones past a limit. */
function pageNames(folder: string, skipped: SkippedFile[]): string[] {
  const names: string[] = [];
  const folders = [""];
  let seen = 0;
  for (const prefix of folders) {
    let entries: Dirent[] = [];
    try {
      if (prefix.split("/").length > LIMITS.pages.depth || seen > MOST_ENTRIES)
        skipped.push({
          name: prefix,
          reason: "is too deep, or past too many files, to be read. Move its pages up.",
        });
      else entries = readdirSync(join(folder, prefix), { withFileTypes: true });
    } catch (error) {
      skipped.push({ name: prefix || ".", reason: unreadable(error) });
    }
    seen += entries.length;
    for (const entry of entries
      .filter(({ name }) => !name.startsWith("."))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.isDirectory()) folders.push(`${prefix}${entry.name}/`);
      else if (looksLikePage(entry.name)) names.push(prefix + entry.name);
    }
  }
  return names;
}

/** The page, or why it is not read. */
function readPage(folder: string, name: string, room: number): PageFile | string {
  try {
    const path = realpathSync.native(join(folder, name));
    // A cloned repository could otherwise have any file of the user's put before a model.
    if (!isInside(folder, path)) return "is a link out of the folder. Copy the file in.";
    const stats = statSync(path);
    if (!stats.isFile()) return "is not a regular file. Remove it.";
    if (stats.size > LIMITS.pages.bytes) return `is over ${describeBytes(LIMITS.pages.bytes)}. Split it.`;
    if (stats.size > room)
      return `takes the folder past ${describeBytes(LIMITS.pages.totalBytes)}. Remove what is outdated.`;
    const bytes = readFileSync(path);
    const text = bytes.toString();
    if (text.includes("\0") || !bytes.equals(Buffer.from(text))) return "is not UTF-8. Save it as UTF-8.";
    return { name, text, modifiedAt: new Date(Math.min(stats.mtimeMs, Date.now())).toISOString() };
  } catch (error) {
    return unreadable(error);
  }
}

function unreadable(error: unknown): string {
  return `cannot be read (${systemCode(error) ?? messageOf(error)}). Check that it exists, and its permissions.`;
}

function writePage(folder: string, name: string, text: string): void {
  const path = join(folder, name);
  if (!isInside(resolvedPath(folder), resolvedPath(path)))
    throw new RookeryError("forbidden", `${path} is a link out of the folder.`, "Remove the link.");
  writeUserFile(path, text);
}

/**
 * For a purge: what a killed write may have left beside a page. Such a draft cannot be told from a copy that
 * the user has numbered, so it is named and not removed.
 */
function draftsBeside(page: string): string[] {
  const [folder, start] = [dirname(page), `${basename(page)}.`];
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(start) && /^\d+$/.test(name.slice(start.length)))
    .map((name) => `${join(folder, name)}, which may be a copy of the page`);
}
