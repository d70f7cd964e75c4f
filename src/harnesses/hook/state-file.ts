import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { checksum } from "../../core/digest.js";
import { hasCode } from "../../core/errors.js";
import { DAY_MS } from "../../core/time.js";
import { writeAtomically } from "../../machine/atomic-write.js";
import { conversationsFolder } from "../../machine/paths.js";
import { takesNoWrites } from "../../machine/unwritable.js";
import { withFileLock } from "../../store/sqlite/file-lock.js";
import { parsed } from "./input.js";
import type { HookCall } from "./payload.js";
import { type ConversationState, stateFrom } from "./state.js";

/** Longer than any hook's deadline, which is what ends the wait. */
const LOCK_WAIT_MS = 2500;
/** Conversations share a fixed set of locks, since a lock's file cannot be deleted while another may wait for it. */
const LOCKS = 128;
const KEPT_MS = 14 * DAY_MS;

/** The file of one conversation's state. A subagent has its own. */
export function stateFileOf(
  home: string,
  { harness, session, subagent }: Pick<HookCall, "harness" | "session" | "subagent">,
  cwd = "",
): string {
  const name = `${harness}-${session ?? cwd}${subagent ? `/${subagent}` : ""}`;
  return join(
    conversationsFolder(home),
    `${name.replace(/[^\w-]/g, "_").slice(0, 100)}-${checksum(name)}.json`,
  );
}

/** As it stands, without waiting for a hook that is changing it. */
export function readState(file: string): ConversationState {
  return stateFrom(parsed(textIn(file)));
}

/**
 * Saves the state that `change` returns, while no other hook can change it.
 * In a home that takes no writes, `change` still runs, and `isSaved` is false.
 */
export async function updateState<Result extends { readonly state: ConversationState }>(
  file: string,
  change: (state: ConversationState) => Result | Promise<Result>,
): Promise<Result & { readonly isSaved: boolean }> {
  const lock = join(file, "..", "..", "locks", String(Number.parseInt(checksum(basename(file)), 36) % LOCKS));
  let isLocked = false;
  try {
    return await withFileLock(lock, LOCK_WAIT_MS, async () => {
      isLocked = true;
      const before = readState(file);
      const result = await change(before);
      return {
        ...result,
        isSaved: JSON.stringify(result.state) === JSON.stringify(before) || save(file, result.state),
      };
    });
  } catch (error) {
    if (isLocked || !hasCode(error, "storage", "disk_full")) throw error;
    return { ...(await change(readState(file))), isSaved: false };
  }
}

export function pruneStates(home: string): void {
  const folder = conversationsFolder(home);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const changedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changedAt > KEPT_MS) rmSync(join(folder, name), { force: true });
  }
}

function save(file: string, state: ConversationState): boolean {
  try {
    writeAtomically(file, JSON.stringify(state), { durable: false, draft: `${file}.new` });
    return true;
  } catch (error) {
    if (!takesNoWrites(error)) throw error;
    return false;
  }
}

function textIn(file: string): string {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
}
