import type { Actor } from "../../core/actors.js";
import { digest } from "../../core/digest.js";
import type { LogEvent } from "../../core/events.js";
import type { Context } from "../../engine/operation.js";
import { parseStored } from "../../engine/replay.js";
import type { RawEvent, Snapshot, Transaction } from "../../store/port.js";

// What each import did, so that it can be undone. It is among the store's settings and not in the log,
// where it would make a home differ from the one whose export it imported.

export interface PastImport {
  /** Counts from 1 in each home. */
  readonly id: number;
  readonly format: string;
  readonly path: string;
  readonly at: string;
  readonly actor: Actor;
  readonly imported: number;
  readonly undoneAt?: string;
}

export interface LedgerEntry extends PastImport {
  /** Its events are those after the first sequence of a pair, up to the second. */
  readonly spans: [number, number][];
  readonly files: WrittenFile[];
  /** The checkouts in which it switched project memory on. */
  readonly switchedOn: string[];
  /** It has not reached the end of its source. */
  readonly isUnfinished?: boolean;
  /** The id of the stopped import that it goes on with. */
  readonly resumes?: number;
}

export type Spanned = Pick<LedgerEntry, "spans">;

/** In place of a format, in the source of an undo's events. A later import looks past those. */
export const UNDO = "undo";

export interface WrittenFile {
  readonly folder: string;
  readonly name: string;
  /** Of what the import left in it. */
  readonly digest: string;
  /** For a file that was added to: its size before. */
  readonly size?: number;
  /** For a file that took the place of one that Rookery had made: that one's text. */
  readonly before?: string;
  /** For a page: its checkout, and the version that it had before. */
  readonly checkout?: string;
  readonly version?: number;
}

const COUNT = "imports";
const PAGE = 2000;

export async function importCount(snapshot: Snapshot): Promise<number> {
  return ((await snapshot.setting(COUNT)) ?? 0) as number;
}

export async function ledgerEntry(snapshot: Snapshot, id: number): Promise<LedgerEntry | undefined> {
  return (await snapshot.setting(`import ${id}`)) as LedgerEntry | undefined;
}

/** The latest first. */
export async function* ledgerOf(snapshot: Snapshot): AsyncGenerator<LedgerEntry> {
  for (let id = await importCount(snapshot); id > 0; id -= 1) yield (await ledgerEntry(snapshot, id))!;
}

/** An entry with the id zero gets the next one. */
export async function saveEntry(transaction: Transaction, entry: LedgerEntry): Promise<LedgerEntry> {
  const saved = { ...entry, id: entry.id || (await importCount(transaction)) + 1 };
  if (entry.id === 0) await transaction.putSetting(COUNT, saved.id);
  await transaction.putSetting(`import ${saved.id}`, saved);
  return saved;
}

export function isAmong({ spans }: Spanned, sequence: number): boolean {
  return spans.some(([start, end]) => sequence > start && sequence <= end);
}

/** Whether the import added the record that has these events, or brought it back. */
export function bringsRecord(entry: Spanned, stored: readonly RawEvent[]): boolean {
  const first = stored.reduce((least, { sequence }) => Math.min(least, sequence), Infinity);
  return stored.some(
    ({ sequence, event }) =>
      isAmong(entry, sequence) && (sequence === first || String(event.type).endsWith(".reinstated")),
  );
}

export async function* eventsOfImport(
  { store }: Context,
  { spans }: LedgerEntry,
): AsyncGenerator<LogEvent[]> {
  for (const [start, end] of spans)
    for (let after = start; after < end; ) {
      const page = (await store.rawEvents(after, Math.min(PAGE, end - after))).filter(
        ({ sequence }) => sequence <= end,
      );
      after = page.at(-1)?.sequence ?? end;
      yield page.map(parseStored);
    }
}

export function digestOfFile(content: string | Uint8Array): string {
  return digest(Buffer.from(content).toString("base64"));
}

// What is no record, such as a page or a line of the profile, has no id to be known by once the user has
// deleted it. It leaves a mark, which holds until its import is undone.

export interface Mark {
  readonly import: number;
  readonly digest?: string;
  readonly name?: string;
  /** It holds again if this one's import is undone. */
  readonly earlier?: Mark;
}

export function markName(thing: unknown): string {
  return `imported ${digest(thing)}`;
}

export async function markOf(snapshot: Snapshot, thing: unknown): Promise<Mark | undefined> {
  let mark = (await snapshot.setting(markName(thing))) as Mark | undefined;
  while (mark && (await ledgerEntry(snapshot, mark.import))?.undoneAt !== undefined) mark = mark.earlier;
  return mark;
}
