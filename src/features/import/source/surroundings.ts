import { closeSync, existsSync, openSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, parse, resolve } from "node:path";
import { RookeryError, systemCode } from "../../../core/errors.js";
import { isFolder } from "../../../machine/paths.js";
import { findRepository } from "../../../machine/repository.js";
import { PRIVATE_FILE } from "../../../store/sqlite/files.js";
import type { Surroundings } from "../port.js";
import { openSource } from "./open.js";

const REPORT_CHUNK = 64 * 1024;

export function surroundingsOf(home: string, cwd: string | undefined): Surroundings {
  return {
    open: (path) => openSource(path, home),
    folderOfSlug: (slug) => folderOfSlug(slug, /^[A-Za-z]--/.test(slug) ? `${slug[0]}:\\` : "/"),
    pathsLike: (place) => pathsLike(place, cwd && (findRepository(cwd)?.root ?? cwd)),
    newReport,
  };
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).toSorted();
  } catch (error) {
    if (!systemCode(error)) throw error;
    return [];
  }
}

/** A dash may stand for a separator or for part of a name, so only the disk can tell. */
function folderOfSlug(slug: string, folder: string): string | undefined {
  const slugOf = (text: string): string => text.replace(/[^A-Za-z0-9]/g, "-");
  for (const path of namesIn(folder).map((name) => join(folder, name))) {
    if (!`${slugOf(slug)}-`.startsWith(`${slugOf(path)}-`) || !isFolder(path)) continue;
    const found = slugOf(path) === slugOf(slug) ? path : folderOfSlug(slug, path);
    if (found !== undefined) return found;
  }
  return undefined;
}

function pathsLike(place: string, project: string | undefined): string[] {
  const [first = "", ...parts] = place.split("/");
  const start = first === "~" ? homedir() : first === "." ? project : process.env[first.slice(1)];
  let paths = start ? [resolve(start.replace(/^~(?=\/|$)/, homedir()))] : [];
  for (const part of parts) {
    const pattern = new RegExp(`^(?!\\.)${part.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`, "i");
    const namesFor = (path: string): string[] =>
      part.includes("*") ? namesIn(path).filter((name) => pattern.test(name)) : [part];
    paths = paths
      .flatMap((path) => namesFor(path).map((name) => join(path, name)))
      .filter((path) => existsSync(path));
  }
  return paths
    .filter((path) => existsSync(path) && path !== parse(path).root)
    .map((path) => realpathSync.native(path));
}

function newReport(path: string): ReturnType<Surroundings["newReport"]> {
  let [file, waiting] = [0, ""];
  try {
    file = openSync(path, "wx", PRIVATE_FILE);
  } catch (cause) {
    const code = systemCode(cause);
    throw new RookeryError(
      code === "EEXIST" ? "already_exists" : "invalid_input",
      `The report ${path} ${code === "EEXIST" ? "exists already" : `cannot be written (${code})`}.`,
      "Name a new file in a folder that is there.",
      { cause },
    );
  }
  const flush = (): void => {
    writeFileSync(file, waiting);
    waiting = "";
  };
  return {
    add(row) {
      if ((waiting += `${JSON.stringify(row)}\n`).length > REPORT_CHUNK) flush();
    },
    close() {
      flush();
      closeSync(file);
    },
  };
}
