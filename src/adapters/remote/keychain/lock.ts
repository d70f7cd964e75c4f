import { hash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, RookeryError } from "../../../core/errors.js";

const OPTIONS = {
  realpath: false,
  stale: 5000,
  update: 1000,
  retries: { retries: 400, factor: 1, minTimeout: 50, randomize: true },
  // A holder that was suspended may have a new refresh token by now, and must go on to store it.
  onCompromised: () => {},
};

/** The keychain is the user's, so no Rookery home and no variable that a harness might drop moves the lock. */
export async function withLock<Result>(account: string, work: () => Promise<Result>): Promise<Result> {
  const folder = join(homedir(), ".cache", "rookery", "locks");
  const release = await take(folder, hash("sha256", account).slice(0, 32)).catch((error: unknown) => {
    throw new RookeryError(
      "busy",
      `The lock on the credentials, in ${folder}, cannot be taken (${messageOf(error)}).`,
      "Check that you may write there and try again, or set ROOKERY_TOKEN.",
    );
  });
  try {
    return await work();
  } finally {
    await release();
  }
}

async function take(folder: string, name: string): Promise<() => Promise<void>> {
  const { lock } = await import("../libraries.js");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const hold = async (file: string): Promise<() => Promise<void>> => {
    const release = await lock(join(folder, file), OPTIONS);
    // A lock that stays behind goes stale, and the work is done either way.
    return () => release().catch(() => {});
  };
  // Two that found a killed holder's lock at once could both take it over, so only the next in line looks.
  const leaveLine = await hold(`${name}.next`);
  return hold(name).finally(leaveLine);
}
