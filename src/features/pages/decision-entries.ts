import { messageOf } from "../../core/errors.js";
import { stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import type { Memory } from "../memory/index.js";
import {
  allProjects,
  isInUse,
  matchProjects,
  type PageFile,
  type PageFolder,
  settingsOf,
  switchOf,
} from "../projects/index.js";
import {
  type DecisionEntry,
  decisionsIn,
  EMPTY_DECISIONS,
  entriesIn,
  followed,
  mapEntries,
  readPieces,
  withEntries,
  writePieces,
} from "./rules/decisions.js";
import { DECISIONS, named } from "./rules/page.js";

type Text = Pick<PageFile, "name" | "text">;

/**
 * What the log keeps of a page: all but the entries that its memories already hold. So a decision
 * is recalled once, and a purge leaves no copy among the page's versions.
 */
export function loggedText(snapshot: Snapshot, file: Text): Promise<string> {
  return changeEntries(snapshot, file, (entry) => (entry.pristine ? undefined : entry));
}

/** The page with each entry as its memory now is. Entries may have been moved to any page. */
export function followedText(snapshot: Snapshot, file: Text, projects: readonly string[]): Promise<string> {
  return changeEntries(snapshot, file, (entry, memory) =>
    projects.includes(memory.placement.project ?? "") ? followed(entry, memory) : undefined,
  );
}

/** `text` with the entries of `before` that it lacks. An entry goes when its memory does. */
export function keepingEntries(text: string, before: string): string {
  const entries = entriesIn(readPieces(before)).filter(({ pristine }) => pristine);
  return entries.length === 0 ? text : writePieces(text, withEntries(readPieces(text), entries));
}

/** `present` are the memories of the entries that the text has. */
export function withDecisions(
  text: string,
  memories: readonly Memory[],
  present: readonly Memory[] = [],
): string {
  const entries = decisionsIn(memories);
  if (entries.length === 0) return text;
  return writePieces(text, withEntries(readPieces(text), entries, [...memories, ...present]));
}

/**
 * Brings the entries of memories that just changed up to date, in every checkout on this machine.
 * `before` is a memory as it was, in case it has left its kind or project. The write is already
 * acknowledged, so this does not fail: it gives a warning for each folder that it could not reach.
 */
export async function followDecisions(
  context: Context,
  ids: readonly string[],
  before?: Memory,
): Promise<string[]> {
  // A server reaches no checkout but the caller's.
  if (ids.length === 0 || (context.hosted && !context.scope.checkout()?.pages().exists)) return [];
  try {
    const { memories, folders } = await context.read((snapshot) => concerned(context, snapshot, ids, before));
    const warnings: string[] = [];
    for (const target of folders) {
      if (target.folder.waits) {
        warnings.push(`${target.folder.path}, which is not trusted and so was not read`);
        continue;
      }
      if (memories.some(({ purged }) => purged))
        warnings.push(...(target.folder.draftsOf?.(DECISIONS) ?? []));
      // The store's lock also keeps two processes from editing the file at once.
      await context.store
        .write((transaction) => follow(transaction, target, memories))
        .catch((error: unknown) =>
          warnings.push(`${target.folder.path} was not updated: ${messageOf(error)}`),
        );
    }
    return warnings;
  } catch (error) {
    return [`${DECISIONS} was not updated: ${messageOf(error)}`];
  }
}

interface Target {
  readonly folder: PageFolder;
  readonly projects: readonly string[];
  readonly on: boolean;
}

async function concerned(
  context: Context,
  snapshot: Snapshot,
  ids: readonly string[],
  before: Memory | undefined,
): Promise<{ memories: Memory[]; folders: Target[] }> {
  const memories: Memory[] = [];
  for (const id of ids) {
    const memory = await stateOf<Memory>(snapshot, id);
    if (memory?.content.kind === "decision") memories.push(memory);
  }
  const homes = new Set(
    [...memories, before].map((one) => one?.content.kind === "decision" && one.placement.project),
  );
  const known = [...homes].some(Boolean) ? await allProjects(context, snapshot) : [];
  const folders = new Map<string, Target>();
  for (const { marks } of known.filter(({ id }) => homes.has(id))) {
    const projects = matchProjects(known, marks).map(({ id }) => id);
    const choice = switchOf(await settingsOf(context, snapshot), "project-memory", projects);
    for (const folder of context.ports.pageFolders(marks)) {
      const on = isInUse(folder, choice);
      // Off leaves the files alone, but a purge has to reach every copy.
      if (on || (folder.exists && memories.some(({ purged }) => purged)))
        folders.set(folder.path, { folder, projects, on });
    }
  }
  return { memories, folders: [...folders.values()] };
}

async function follow(
  snapshot: Snapshot,
  { folder, projects, on }: Target,
  memories: readonly Memory[],
): Promise<void> {
  const { files, skipped } = folder.read();
  const unreadable = named(skipped, DECISIONS);
  if (unreadable) throw new Error(`${unreadable.name} ${unreadable.reason}`);
  const log: Text = named(files, DECISIONS) ?? { name: DECISIONS, text: EMPTY_DECISIONS };
  const listed = new Set(files.flatMap(({ text }) => entriesIn(readPieces(text)).map(({ id }) => id)));
  const added = memories.filter(
    ({ id, placement }) => on && !listed.has(id) && projects.includes(placement.project ?? ""),
  );
  const present: Memory[] = [];
  for (const { id } of added.length > 0 ? entriesIn(readPieces(log.text)) : []) {
    const memory = await stateOf<Memory>(snapshot, id);
    if (memory) present.push(memory);
  }
  for (const file of new Set([log, ...files])) {
    const text = file === log ? withDecisions(file.text, added, present) : file.text;
    const next = await followedText(snapshot, { ...file, text }, projects);
    if (next !== file.text) await folder.write(file.name, next);
  }
}

/** An entry whose memory this home lacks, such as a teammate's, is left as it is. */
async function changeEntries(
  snapshot: Snapshot,
  { text }: Text,
  change: (entry: DecisionEntry, memory: Memory) => DecisionEntry | undefined,
): Promise<string> {
  if (!text.includes("<!-- rookery ")) return text;
  const pieces = readPieces(text);
  const changed = new Map<DecisionEntry, DecisionEntry | undefined>();
  for (const entry of entriesIn(pieces)) {
    const memory = await stateOf<Memory>(snapshot, entry.id);
    const next = memory ? change(entry, memory) : entry;
    if (next !== entry) changed.set(entry, next);
  }
  if (changed.size === 0) return text;
  return writePieces(
    text,
    mapEntries(pieces, (entry) => (changed.has(entry) ? changed.get(entry) : entry)),
  );
}
