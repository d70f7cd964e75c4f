import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, RookeryError } from "../../../core/errors.js";
import { askGitNow } from "../../../machine/git.js";
import { folderMark, repositoryAt } from "../../../machine/repository.js";
import { untrusted } from "./rules.js";
import { type TrustStatus, trustFolder, writeNote } from "./verdicts.js";

// A folder that Rookery itself made in a checkout needs no trust, as long as nothing in it came from elsewhere.
// `name` is its path from `root`, such as `.rookery/memory`.

/** Whether the folder must be neither read nor written until a human trusts the checkout. */
export function waitsForTrust(home: string, standing: TrustStatus, root: string, name: string): boolean {
  if (standing !== "unknown") return standing === "revoked";
  for (const path of [dirname(name), name].map((one) => join(root, one))) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return false;
    // A link may lead to any of the repository's files.
    if (!stats.isDirectory()) return true;
  }
  return !isOwn(home, root, name);
}

/** Makes the folder if it is not there, and refuses one that waits. */
export function makeOwnFolder(home: string, standing: TrustStatus, root: string, name: string): void {
  if (waitsForTrust(home, standing, root, name)) throw untrusted();
  const path = join(root, name);
  if (existsSync(path)) return;
  try {
    mkdirSync(path, { recursive: true });
  } catch (cause) {
    const problem = `${path} could not be made (${messageOf(cause)}).`;
    throw new RookeryError("storage", problem, "Check its folder's permissions and free space.", { cause });
  }
  writeNote(home, noteName(root, name), "");
}

function noteName(root: string, name: string): string {
  return `${folderMark(root)}.${folderMark(join(root, name))}`;
}

function isOwn(home: string, root: string, name: string): boolean {
  const note = join(trustFolder(home), noteName(root, name));
  if (!existsSync(note)) return false;
  const repository = repositoryAt(root);
  if (!repository) return !hasOlderFiles(join(root, name));

  // A pull writes over ignored files without a word. Whatever it brings is in git's index.
  const index = statSync(join(repository.gitFolder, "index"), { bigint: true, throwIfNoEntry: false });
  const stamp = index && `${index.ino}-${index.size}-${index.ctimeNs}`;
  if (stamp === undefined || readFileSync(note, "utf8") === stamp) return true;
  if (isTracked(root, name)) return false;
  try {
    writeNote(home, noteName(root, name), stamp);
  } catch {
    // The stamp only saves asking git again.
  }
  return true;
}

/** Also where git cannot tell, and where the folder lies in a submodule. */
function isTracked(root: string, name: string): boolean {
  const listed = askGitNow(root, ["ls-files", "-z", "--", `:(icase)${dirname(name)}`]);
  const paths = listed?.toLowerCase().split("\0");
  return paths?.some((path) => path.startsWith(`${name}/`) || `${name}/`.startsWith(`${path}/`)) ?? true;
}

/** An archive that is unpacked over the folder gives its files the times that they had. */
function hasOlderFiles(folder: string): boolean {
  const { birthtimeMs } = statSync(folder);
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).some(
    (name) => (lstatSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < birthtimeMs,
  );
}
