import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../machine/atomic-write.js";
import { conversationsFolder } from "../../machine/paths.js";
import type { ConversationState } from "./state.js";

/**
 * Drops what hooks noted of conversations, but for what keeps an open one from storing or showing too much:
 * the hashes of its private words and secrets, and that others are in it. None of that quotes a text.
 */
export function dropHookNotes(home: string): void {
  const folder = conversationsFolder(home);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const file = join(folder, name);
    const guards = name.endsWith(".json") ? guardsIn(file) : undefined;
    if (guards)
      writeAtomically(file, JSON.stringify({ shown: [], handled: [], ...guards }), { durable: false });
    else rmSync(file, { recursive: true, force: true });
  }
}

function guardsIn(file: string): Partial<ConversationState> | undefined {
  try {
    const { privateMarks, secretMarks, shared } = JSON.parse(readFileSync(file, "utf8"));
    return (privateMarks ?? secretMarks ?? shared) === undefined
      ? undefined
      : { privateMarks, secretMarks, shared };
  } catch {
    // A hook could not read it either.
    return undefined;
  }
}
