import { lstatSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import { GENERATED } from "../../../core/markdown.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { isInside, resolvedPath } from "../../../machine/paths.js";
import { startOfFile, statOf } from "../../../machine/plain-files.js";
import { INSTALLED } from "../../personas/index.js";
import { PERSONAS } from "../../projects/index.js";
import { NOTES_FILE, notesFile } from "../../views/index.js";
import type { HomeFile, HomeFiles, RestoredFile } from "../port.js";
import { AGENTS, isOwnFile, mayBeOwn, TOP_FOLDERS } from "./places.js";

export function homeFilesIn(home: string): HomeFiles {
  return {
    *read(warn, after = "") {
      const leaveOut = (path: string, why: string): void =>
        warn(`${join(home, path)} is left out, since it ${why}.`);
      const paths = TOP_FOLDERS.flatMap((top) => pathsUnder(home, top, after === "" ? leaveOut : () => {}));
      for (const path of paths.toSorted().filter((one) => one > after)) {
        const file = orLeftOut(path, leaveOut, () => fileAt(home, path, leaveOut));
        if (file) yield file;
      }
    },
    async place(file, dryRun = false) {
      try {
        return await place(home, file, dryRun);
      } catch (error) {
        const code = systemCode(error);
        if (!code || !["ENOTDIR", "EEXIST", "ELOOP", "ENAMETOOLONG"].includes(code)) throw error;
        return { outcome: "kept", reason: `No file of that name can be made here (${code}).` };
      }
    },
  };
}

type LeaveOut = (path: string, why: string) => void;

function orLeftOut<Result>(path: string, leaveOut: LeaveOut, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    const code = systemCode(error);
    if (!code) throw error;
    if (code !== "ENOENT") leaveOut(path, `cannot be read (${code})`);
    return undefined;
  }
}

function pathsUnder(home: string, path: string, leaveOut: LeaveOut): string[] {
  if (!mayBeOwn(path)) return [];
  const found = orLeftOut(path, leaveOut, () => {
    const stats = followed(home, path);
    if (!stats) leaveOut(path, "is a link. Copy what it leads to yourself");
    if (!stats?.isDirectory()) return stats?.isFile() && isOwnFile(path) ? [path] : [];
    return readdirSync(join(home, path)).flatMap((name) => pathsUnder(home, `${path}/${name}`, leaveOut));
  });
  return found ?? [];
}

/** A link could lead to any secret, so only some are followed: the folder of personas, a persona, and one among them. */
function followed(home: string, path: string): Stats | undefined {
  const file = join(home, path);
  const own = lstatSync(file);
  if (!own.isSymbolicLink()) return own;
  const target = statSync(file);
  if (path === PERSONAS) return target;
  if (!path.startsWith(`${PERSONAS}/`) || !target.isFile()) return undefined;
  const isPersona = /^[^/]+\/[^/]+\.md$/i.test(path) && /^\ufeff?\s*---/.test(startOfFile(file));
  return isPersona || isInside(resolvedPath(join(home, PERSONAS)), resolvedPath(file)) ? target : undefined;
}

function fileAt(home: string, path: string, leaveOut: LeaveOut): HomeFile | undefined {
  const file = join(home, path);
  const { size, mode } = statSync(file);
  if (size > LIMITS.homeFileBytes) {
    leaveOut(path, `is over ${describeBytes(LIMITS.homeFileBytes)}`);
    return undefined;
  }
  if (path.startsWith(AGENTS) && !path.endsWith(`/${NOTES_FILE}`) && startOfFile(file).includes(GENERATED))
    return undefined;
  const bytes = readFileSync(file);
  return isUntouched(home, path, bytes) ? undefined : { path, bytes, executable: (mode & 0o100) !== 0 };
}

/**
 * Whether it is as Rookery made it. A built-in persona and its installed copy count as one: where the two
 * differ, the copy is what tells of the person's edit or removal.
 */
function isUntouched(home: string, path: string, bytes: Buffer): boolean {
  const template = templateOf(path);
  if (template !== undefined) return bytes.equals(Buffer.from(template));
  if (!path.startsWith(PERSONAS)) return false;
  const twin = join(
    home,
    isInstalledCopy(path) ? path.replace(INSTALLED, "") : path.replace("/", `/${INSTALLED}`),
  );
  return statOf(twin)?.isFile() === true && bytes.equals(readFileSync(twin));
}

function templateOf(path: string): string | undefined {
  const [top, agent, ...rest] = path.split("/");
  return top === AGENTS && rest.join("/") === NOTES_FILE ? notesFile(agent!) : undefined;
}

function isInstalledCopy(path: string): boolean {
  return path.startsWith(`${PERSONAS}/${INSTALLED}`);
}

async function place(
  home: string,
  { path, bytes, executable }: HomeFile,
  dryRun: boolean,
): Promise<RestoredFile> {
  const file = join(home, path);
  const held = statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;
  if (held?.equals(bytes) || (held && isInstalledCopy(path))) return { outcome: "present" };
  const parts = path.split("/");
  if (parts.some((_, end) => statOf(join(home, ...parts.slice(0, end + 1)))?.isSymbolicLink()))
    return { outcome: "kept", reason: "A link is in its way, and none is written through." };
  if (statOf(file) && !(held && isUntouched(home, path, held)))
    return {
      outcome: "kept",
      reason: "The file here differs, and stays. To get the other, restore into a new home with --home.",
    };
  if (!dryRun) writeAtomically(file, bytes, { mode: executable ? 0o700 : 0o600 });
  return { outcome: "written", before: held?.toString() ?? templateOf(path) };
}
