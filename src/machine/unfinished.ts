import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digest } from "../core/digest.js";
import { LIMITS } from "../core/limits.js";
import { isRunning } from "./processes.js";

/**
 * The steps of a call that has no idempotency key, noted until it succeeds. If it fails or is killed, the same
 * call made again finds the keys that its steps had, and so stores nothing twice.
 */
export interface UnfinishedCall {
  /** The key of a step with this content that an earlier call left. Each is given once. */
  resume(content: unknown): string | undefined;
  /** Call it before the step can have any effect. The key has only letters, digits and hyphens. */
  begin(content: unknown, key: string): void;
  /** For a step that left nothing, or nothing that is still wanted. */
  discard(key: string): void;
  end(hasSucceeded: boolean): void;
}

// A call that fails, or is killed, may have stored some of its steps. Each step leaves an empty file here until the
// whole call has succeeded, named by a digest of its content and by its key. So the same call, made again with no
// idempotency key, finds the keys that it had. A call that succeeded leaves nothing, and a repeat of it is a new one.

const NAME = /^(?<step>[0-9a-f]+)\.(?<order>\d+)\.(?<key>[\w-]+)\.(?<pid>\d+)$/;
/** In the place of a process's id, once the call has failed. */
const NOBODY = 0;

interface Note {
  readonly step: string;
  /** Tells apart the steps of one call that have the same content. */
  readonly order: number;
  readonly key: string;
  readonly pid: number;
}

/** No method fails: in a home that cannot be written to, the notes last as long as this process. */
export function unfinishedCall(home: string): UnfinishedCall {
  const folder = join(home, "unfinished");
  const held = new Map<string, Note>();
  let left: Map<string, Note[]> | undefined;
  const pathOf = ({ step, order, key, pid }: Note): string => join(folder, `${step}.${order}.${key}.${pid}`);
  const handOver = (note: Note, pid: number): boolean => {
    const [from, to] = [pathOf(note), pathOf({ ...note, pid })];
    if (!unwritten.delete(from)) return works(() => renameSync(from, to));
    unwritten.add(to);
    return true;
  };
  const drop = (note: Note): void => {
    if (!unwritten.delete(pathOf(note))) works(() => rmSync(pathOf(note)));
  };
  const leftBehind = (): Map<string, Note[]> => {
    const notes = new Map<string, Note[]>();
    for (const note of notesIn(folder).toSorted((a, b) => a.order - b.order)) {
      if (isOld(pathOf(note))) drop(note);
      else if (note.pid === NOBODY || !isRunning(note.pid))
        notes.set(note.step, [...(notes.get(note.step) ?? []), note]);
    }
    return notes;
  };
  return {
    resume(content) {
      const notes = (left ??= leftBehind()).get(digest(content)) ?? [];
      // Another process may take the same note first.
      for (let note = notes.shift(); note; note = notes.shift()) {
        if (!handOver(note, process.pid)) continue;
        held.set(note.key, { ...note, pid: process.pid });
        return note.key;
      }
      return undefined;
    },
    begin(content, key) {
      const note = { step: digest(content), order: held.size, key, pid: process.pid };
      held.set(key, note);
      const isWritten = works(() => {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(pathOf(note), "", { mode: 0o600 });
      });
      if (!isWritten) unwritten.add(pathOf(note));
    },
    discard(key) {
      if (held.has(key)) drop(held.get(key)!);
      held.delete(key);
    },
    end(hasSucceeded) {
      for (const note of held.values())
        if (hasSucceeded) drop(note);
        else handOver(note, NOBODY);
      works(() => rmdirSync(folder));
    },
  };
}

/** The paths of notes that could not be made. */
const unwritten = new Set<string>();

function notesIn(folder: string): Note[] {
  const names = [...unwritten].filter((path) => dirname(path) === folder).map((path) => basename(path));
  works(() => names.push(...readdirSync(folder)));
  return names.flatMap((name) => {
    const { step, order, key, pid } = NAME.exec(name)?.groups ?? {};
    return step && key ? [{ step, key, order: Number(order), pid: Number(pid) }] : [];
  });
}

function isOld(path: string): boolean {
  const made = unwritten.has(path) ? undefined : statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  return made !== undefined && Date.now() - made > LIMITS.repeatMs;
}

function works(act: () => unknown): boolean {
  try {
    act();
    return true;
  } catch {
    return false;
  }
}
