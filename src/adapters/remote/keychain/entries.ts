import { randomBytes } from "node:crypto";
import type { AsyncEntry } from "@napi-rs/keyring";
import { messageOf } from "../../../core/errors.js";
import { noKeychain } from "./failure.js";

// Texts of any length in the system's keychain.

const SERVICE = "rookery";
/** Windows takes no more in one entry. */
const ENTRY_BYTES = 2560;
/** What an entry has in place of a longer text: the parts' common name, and their number. */
const PARTS = /^parts ([0-9a-f]+) (\d{1,3})$/;

export async function readText(account: string): Promise<string | undefined> {
  for (let head = await get(account); head !== undefined; ) {
    if (!PARTS.test(head.toString())) return head.toString();
    const parts = [];
    for (const name of partsOf(account, head)) parts.push(await get(name));
    if (parts.every((part) => part !== undefined)) return Buffer.concat(parts).toString();
    // Either a writer has just replaced the parts, or someone has removed one.
    const again = await get(account);
    head = again?.equals(head) ? undefined : again;
  }
  return undefined;
}

/** With no text, the entry is removed. One write switches to new parts, so a reader never gets a mixture. */
export async function writeText(account: string, text: string | undefined): Promise<void> {
  const stale = partsOf(account, await get(account));
  const whole = text === undefined ? undefined : Buffer.from(text);
  if (whole === undefined || whole.length <= ENTRY_BYTES) await set(account, whole);
  else {
    const head = Buffer.from(
      `parts ${randomBytes(4).toString("hex")} ${Math.ceil(whole.length / ENTRY_BYTES)}`,
    );
    for (const [index, name] of partsOf(account, head).entries())
      await set(name, whole.subarray(index * ENTRY_BYTES, (index + 1) * ENTRY_BYTES));
    await set(account, head);
  }
  for (const name of stale) await set(name, undefined);
}

function partsOf(account: string, head: Buffer | undefined): string[] {
  const [, name, count = 0] = PARTS.exec(head?.toString() ?? "") ?? [];
  return Array.from({ length: Number(count) }, (_, index) => `${account} ${name} ${index + 1}`);
}

async function get(account: string): Promise<Buffer | undefined> {
  const secret = await withEntry(account, (entry) => entry.getSecret());
  return secret ? Buffer.from(secret) : undefined;
}

async function set(account: string, secret: Buffer | undefined): Promise<void> {
  await withEntry<unknown>(account, (entry) => (secret ? entry.setSecret(secret) : entry.deleteCredential()));
}

async function withEntry<Result>(
  account: string,
  use: (entry: AsyncEntry) => Promise<Result>,
): Promise<Result> {
  const keyring = await import("@napi-rs/keyring").catch(() => {
    throw noKeychain(`@napi-rs/keyring cannot be loaded on ${process.platform} ${process.arch}`);
  });
  try {
    // Left to choose, it falls back to the kernel's keyring, which forgets everything at a restart.
    return await use(new keyring.AsyncEntry(SERVICE, account, { linux: { store: "secret-service" } }));
  } catch (error) {
    throw noKeychain(messageOf(error));
  }
}
