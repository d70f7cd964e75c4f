import { hash } from "node:crypto";
import { homedir } from "node:os";
import { join } from "node:path";
import { hasCode, RookeryError } from "../../../core/errors.js";
import { isPlainObject } from "../../../core/objects.js";
import { withFileLock } from "../../../store/sqlite/file-lock.js";
import type { Backend } from "../backend.js";
import { type Credential, chooseCredential, isDue, type Stored } from "../stored.js";
import { readText, writeText } from "./entries.js";
import { noKeychain } from "./failure.js";

const WAIT_MS = 30_000;

/** All that is done with the keychain. Whatever writes holds the lock, and reads again inside it. */
export const JOBS = { current, check, store, remove };

/** A token that is good to send. The refresh token stays in this process. */
async function current(
  backend: Backend,
  { agent, refused }: { agent?: string; refused?: string },
): Promise<Pick<Credential, "token" | "renewAt">> {
  const found = required(backend, await read(backend), agent);
  const renewed = (): Promise<Credential> =>
    withLock(accountOf(backend), () => renew(backend, agent, refused)).catch((error: unknown) => {
      const stillGood = found.token !== refused && Date.now() < (found.expires ?? 0);
      if (stillGood && hasCode(error, "unreachable", "busy")) return found;
      throw error;
    });
  const { token, renewAt, renewal } = found.renewal && isDue(found, refused) ? await renewed() : found;
  return { token, renewAt: renewal && renewAt };
}

async function renew(
  backend: Backend,
  agent: string | undefined,
  refused: string | undefined,
): Promise<Credential> {
  const all = await read(backend);
  const found = required(backend, all, agent);
  if (!found.renewal || !isDue(found, refused)) return found;
  const fresh = await (await import("../provider.js")).refresh(found.renewal);
  await write(backend, [...all.filter((one) => one !== found), { ...fresh, agent: found.agent }]);
  return fresh;
}

/** Fails unless a credential could be stored now. */
function check(backend: Backend, _input: object): Promise<void> {
  const trial = `${accountOf(backend)} trial`;
  return withLock(accountOf(backend), async () => {
    await writeText(trial, "trial");
    const found = await readText(trial);
    await writeText(trial, undefined);
    if (found !== "trial") throw noKeychain("it does not give back what it was given");
  });
}

function store(backend: Backend, credential: Stored): Promise<void> {
  return withLock(accountOf(backend), async () => {
    const others = (await read(backend)).filter(({ agent }) => agent !== credential.agent);
    await write(backend, [...others, credential]);
  });
}

/** That agent's, or with no agent all. It gives what was removed. */
function remove(backend: Backend, { agent }: { agent?: string }): Promise<Stored[]> {
  return withLock(accountOf(backend), async () => {
    const all = await read(backend);
    const kept = all.filter((one) => agent !== undefined && one.agent !== agent);
    await write(backend, kept);
    return all.filter((one) => !kept.includes(one));
  });
}

function required({ url, workspace }: Backend, all: Stored[], agent: string | undefined): Stored {
  const found = chooseCredential(all, agent);
  if (found) return found;
  const agents = all.map((one) => one.agent).join(" and ");
  throw new RookeryError(
    "unauthorized",
    `The keychain has ${agents ? `credentials only for ${agents}` : "no credential"} in ${workspace} at ${url}.`,
    `${agents ? "Choose with --as, run" : "Run"} \`rookery login\`, or set ROOKERY_TOKEN.`,
  );
}

/** With the address's path, since two servers may share an origin behind one proxy. */
function accountOf({ url, workspace }: Backend): string {
  return `${url} ${workspace}`;
}

async function read(backend: Backend): Promise<Stored[]> {
  const text = await readText(accountOf(backend));
  let stored: unknown;
  try {
    stored = JSON.parse(text ?? "[]");
  } catch {
    // A damaged entry counts as none, so that signing in again replaces it.
  }
  const isStored = (one: unknown): one is Stored => isPlainObject(one) && typeof one.token === "string";
  return Array.isArray(stored) ? stored.filter(isStored) : [];
}

function write(backend: Backend, all: readonly Stored[]): Promise<void> {
  return writeText(accountOf(backend), all.length > 0 ? JSON.stringify(all) : undefined);
}

/** The keychain is the user's, so no Rookery home and no variable that a harness might drop moves the lock. */
function withLock<Result>(account: string, work: () => Promise<Result>): Promise<Result> {
  const name = `${hash("sha256", account).slice(0, 32)}.held`;
  return withFileLock(join(homedir(), ".cache", "rookery", "locks", name), WAIT_MS, work);
}
