import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { checksum } from "../../core/digest.js";
import { systemCode } from "../../core/errors.js";
import { DAY_MS } from "../../core/time.js";
import { PROMPT_KINDS } from "../../features/conversations/exchange.js";
import { conversationsFolder } from "../../machine/paths.js";
import { takesNoWrites } from "../../machine/unwritable.js";
import { parsed } from "./input.js";

// What hooks note between the events of one conversation. Most is bookkeeping, whose loss only repeats a
// memory or a reminder. What must outlast a purge is named in `dropHookNotes`.

const [time, text] = [z.optional(z.number()), z.optional(z.string())];

const NOTES = z.object({
  /** The ids of memories, and the names of pages, that the model has been shown. */
  shown: z.array(z.string()),
  /** Whether the brief has yet to be shown. Absent until the conversation's first event. */
  needsBrief: z.optional(z.boolean()),
  /** How far the news of its todos has been told: a cursor of `changes`. */
  newsAfter: text,
  /** Others can read or write it. Only gateways' conversations are judged. */
  shared: z.optional(z.boolean()),
  turnStartedAt: time,
  remindedAt: time,
  /** The start of the earliest turn whose end has not been seen. */
  workingSince: time,
  /** The latest turn, and what stood before it. Their texts are masked and cut short. */
  turn: z.optional(
    z.object({
      kind: z.enum(PROMPT_KINDS),
      said: z.string(),
      answer: text,
      changed: z.optional(z.boolean()),
    }),
  ),
  exchange: z.optional(
    z.object({
      request: text,
      answer: text,
      remark: z.optional(z.object({ said: z.string(), answer: text })),
    }),
  ),
  /** A 16-bit hash of each word that was marked private: enough to find it in an answer, too little to tell it. */
  privateMarks: z.optional(z.array(z.number())),
  /** The same for its secrets, with 20 bits. */
  secretMarks: z.optional(z.array(z.number())),
  /** Those that changed during its turns, the latest first. */
  files: z.optional(z.array(z.string())),
  /** The turn under way answers Rookery's reminder. */
  aside: z.optional(z.boolean()),
  handedOff: z.optional(z.object({ at: z.number(), checksum: z.string() })),
  /** The latest events, each with the registration that it came through. */
  handled: z.array(z.object({ checksum: z.string(), via: z.string(), at: z.number() })),
});

export type Notes = z.infer<typeof NOTES>;

/** No hook lives this long, so the holder of an older lock was killed. */
const STALE_LOCK_MS = 2500;
const KEPT_MS = 14 * DAY_MS;

/** The notes on one conversation, held by one process at a time. */
export class Conversation {
  readonly notes: Notes;
  readonly #file: string;
  readonly #isHeld: boolean;
  #saved: string;

  private constructor(file: string, isHeld: boolean) {
    this.#file = file;
    this.#isHeld = isHeld;
    this.#saved = textIn(file);
    this.notes = notesFrom(this.#saved);
    process.once("exit", this.release);
  }

  /** In a home that takes no writes, it has the notes as they were and cannot save them. */
  static async hold(home: string, name: string): Promise<Conversation> {
    const folder = conversationsFolder(home);
    const file = fileOf(home, name);
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      while (!tryLock(`${file}.lock`)) await new Promise((resolve) => setTimeout(resolve, 10));
    } catch (error) {
      if (!takesNoWrites(error)) throw error;
      return new Conversation(file, false);
    }
    return new Conversation(file, true);
  }

  /** Gives whether the notes are now in their file. */
  save(): boolean {
    const json = JSON.stringify(this.notes);
    if (json === this.#saved || !this.#isHeld) return this.#isHeld;
    try {
      writeFileSync(`${this.#file}.new`, json, { mode: 0o600 });
      renameSync(`${this.#file}.new`, this.#file);
    } catch (error) {
      if (!takesNoWrites(error)) throw error;
      return false;
    }
    this.#saved = json;
    return true;
  }

  readonly release = (): void => {
    process.off("exit", this.release);
    if (this.#isHeld) remove(`${this.#file}.lock`);
  };
}

/** As they stand, without holding them. */
export function notesOn(home: string, name: string): Notes {
  return notesFrom(textIn(fileOf(home, name)));
}

function fileOf(home: string, name: string): string {
  return join(
    conversationsFolder(home),
    `${name.replace(/[^\w-]/g, "_").slice(0, 100)}-${checksum(name)}.json`,
  );
}

function textIn(file: string): string {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
}

function notesFrom(json: string): Notes {
  return NOTES.safeParse(parsed(json)).data ?? { shown: [], handled: [] };
}

export function pruneConversations(home: string): void {
  const folder = conversationsFolder(home);
  for (const name of readdirSync(folder))
    if (ageOf(join(folder, name)) > KEPT_MS) rmSync(join(folder, name), { force: true });
}

function tryLock(lock: string): boolean {
  try {
    closeSync(openSync(lock, "wx", 0o600));
    return true;
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
    if (Math.abs(ageOf(lock)) > STALE_LOCK_MS) rmSync(lock, { force: true });
    return false;
  }
}

function remove(file: string): void {
  try {
    unlinkSync(file);
  } catch {
    // Another process was quicker, or it will be found stale.
  }
}

function ageOf(file: string): number {
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}
