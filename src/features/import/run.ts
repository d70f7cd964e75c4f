import type { Actor } from "../../core/actors.js";
import { digest } from "../../core/digest.js";
import type { LogEvent } from "../../core/events.js";
import { importedId } from "../../core/imported-ids.js";
import { VISIBILITIES, type Visibility } from "../../core/visibility.js";
import type { Authorship, Context, Writer } from "../../engine/operation.js";
import { parseHistory } from "../../engine/replay.js";
import type { Snapshot, Transaction } from "../../store/port.js";
import { draftWriters } from "./draft.js";
import type { Key } from "./formats/entry.js";
import type { OpenSource } from "./formats/source.js";
import { bringsRecord, isAmong, type LedgerEntry, type Mark, markName, saveEntry, UNDO } from "./ledger.js";
import type { Surroundings } from "./port.js";
import { changeRuns, stoppedAmong, type WholeImport } from "./resume.js";
import type { ImportTally } from "./tally.js";

export interface ImportOptions {
  readonly dryRun?: boolean;
  readonly visibility?: Visibility;
  readonly project?: string;
  readonly global?: boolean;
}

export interface Setting {
  readonly context: Context;
  readonly around: Surroundings;
  readonly source: OpenSource;
  readonly format: string;
  /** The format that its records' ids are made from. */
  readonly family: string;
  readonly importOptions: ImportOptions;
  readonly tally: ImportTally;
  /** This home's imports so far. */
  readonly past: readonly WholeImport[];
}

/** One import while it runs. All of its writes go through here, so that the ledger has each. */
export class Run implements Setting {
  declare readonly context: Context;
  declare readonly around: Surroundings;
  declare readonly source: OpenSource;
  declare readonly format: string;
  declare readonly family: string;
  declare readonly importOptions: ImportOptions;
  declare readonly tally: ImportTally;
  declare readonly past: readonly WholeImport[];
  readonly undone: readonly WholeImport[];
  /** Its id is zero until something has been imported. */
  entry: LedgerEntry;
  readonly #stopped: readonly WholeImport[];
  #resumed?: WholeImport;
  #brokeOff = false;
  readonly #draft?: ReturnType<typeof draftWriters>;
  /** By their keys' digests, the ids that do not follow from the key alone. */
  readonly #ids = new Map<string, string>();

  constructor(setting: Setting) {
    Object.assign(this, setting);
    const { context, source, format, importOptions } = setting;
    this.#draft = importOptions.dryRun ? draftWriters(context) : undefined;
    this.entry = {
      id: 0,
      format,
      path: source.path,
      at: context.now.toISOString(),
      actor: context.principal.actor,
      imported: 0,
      spans: [],
      files: [],
      switchedOn: [],
      isUnfinished: true,
    };
    this.undone = this.past.filter(({ undoneAt }) => undoneAt !== undefined);
    this.#stopped = stoppedAmong(this.past, this.entry);
    this.#resumed = this.#stopped.find(({ path }) => path === source.path);
  }

  /** For `import undo`. Absent where nothing was added. */
  get id(): number | undefined {
    return this.#draft || this.entry.id === 0 ? undefined : (this.#resumed?.id ?? this.entry.id);
  }

  /** For an entry that is here already. If a stopped import brought it, this run goes on with that, whatever the source is called by now. */
  meet(sequence: number): void {
    this.#resumed ??= this.#stopped.find((one) => isAmong(one, sequence));
  }

  /** The source ended before it should have, so a run with the whole of it goes on with this one. */
  breakOff(): void {
    this.#brokeOff = true;
  }

  async finish(): Promise<void> {
    if (this.#draft || (this.entry.id === 0 && !this.#resumed)) return;
    await this.context.writeAside(async ({ transaction }) => {
      if (this.entry.id !== 0) await this.#save(transaction);
      const runs = [...(this.#resumed?.runs ?? []), this.entry.id].filter(Boolean);
      if (!this.#brokeOff) await changeRuns(transaction, runs, { isUnfinished: undefined });
    });
  }

  /** A record's events, without the undos and what they took back. So what was undone is done again. */
  async historyOf(snapshot: Snapshot, record: string): Promise<LogEvent[]> {
    const stored = await snapshot.eventsOf(record);
    // A record that was withdrawn whole keeps its steps.
    const reversed = this.undone.filter((entry) => !bringsRecord(entry, stored));
    const standing = stored.filter(({ sequence }) => !reversed.some((entry) => isAmong(entry, sequence)));
    return parseHistory(standing).filter(({ source }) => source?.imported !== UNDO);
  }

  /** In a dry run, it also sees what would have been written. */
  read<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result> {
    return this.context.read((snapshot) => work(this.#draft?.(snapshot).transaction ?? snapshot));
  }

  write<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result> {
    const draft = this.#draft;
    if (draft) return this.context.read((snapshot) => work(draft(snapshot)));
    return this.context.writeAside((writer) => this.noted(writer.transaction, () => work(writer)));
  }

  /** The ledger changes in the same transaction, so an import that is killed can be undone as far as it got. */
  async noted<Result>(transaction: Transaction, work: () => Promise<Result>): Promise<Result> {
    const { sequence: start } = await transaction.head();
    const result = await work();
    const { sequence: end } = await transaction.head();
    const last = this.entry.spans.at(-1);
    if (last?.[1] === start) last[1] = end;
    else if (end > start) this.entry.spans.push([start, end]);
    if (end > start || this.tally.imported > this.entry.imported) await this.#save(transaction);
    return result;
  }

  /** Notes that something which is no record has been imported. */
  async mark({ transaction }: Writer, thing: unknown, details: Omit<Mark, "import"> = {}): Promise<void> {
    await this.#save(transaction);
    await transaction.putSetting(markName(thing), { ...details, import: this.entry.id });
  }

  async #save(transaction: Transaction): Promise<void> {
    const resumes = this.#resumed?.id;
    this.entry = await saveEntry(transaction, { ...this.entry, resumes, imported: this.tally.imported });
  }

  /** Without an actor it is the importer's, and without a time it happens now. */
  by(actor: Actor = this.context.principal.actor, time = this.entry.at): Authorship {
    return { actor, time: time < this.entry.at ? time : this.entry.at, source: { imported: this.format } };
  }

  /** Personal unless the user asks for another, and never more than the source's own. */
  visibility(own: Visibility = "public"): Visibility {
    return VISIBILITIES.find((one) => one === own || one === (this.importOptions.visibility ?? "personal"))!;
  }

  noteId(key: Key, id: string): void {
    this.#ids.set(digest(key), id);
  }

  /** Of a record that has come in this run, or has no former id. */
  idOf(key: Key): string {
    return this.#ids.get(digest(key)) ?? importedId(this.family, key);
  }
}
