import { homedir } from "node:os";
import { join } from "node:path";
import { absolutePath } from "../../../../machine/paths.js";
import { withFileLock } from "../../../../store/sqlite/file-lock.js";

const INSTALL_WAIT_MS = 60 * 60_000;

/** One for all of a user's homes. */
export function cacheFolder(): string {
  const { ROOKERY_CACHE, XDG_CACHE_HOME } = process.env;
  return absolutePath(
    ROOKERY_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "rookery"),
    "ROOKERY_CACHE",
  );
}

/** Of several processes that want one thing, the first fetches it and the others wait. */
export function alone(folder: string, work: () => Promise<void>): Promise<void> {
  return withFileLock(`${folder}.lock`, INSTALL_WAIT_MS, work);
}
