import { hash } from "node:crypto";
import { homedir } from "node:os";
import { join } from "node:path";
import { withFileLock } from "../../../store/sqlite/file-lock.js";

const WAIT_MS = 30_000;

/** The keychain is the user's, so no Rookery home and no variable that a harness might drop moves the lock. */
export function withLock<Result>(account: string, work: () => Promise<Result>): Promise<Result> {
  const name = `${hash("sha256", account).slice(0, 32)}.held`;
  return withFileLock(join(homedir(), ".cache", "rookery", "locks", name), WAIT_MS, work);
}
