import type { Actor } from "../../../core/actors.js";
import type { Visibility } from "../../../core/visibility.js";
import type { Source } from "./source.js";

/** One format. It only reads: checks, masking, ids, repeats and storing are the pipeline's. */
export interface Importer {
  /** As `--from` takes it. */
  readonly name: string;
  /** Where `--discover` looks. A place starts with `~`, `.` (the project) or `$VARIABLE`, and may hold `*`. */
  readonly places?: readonly string[];
  /** It would take many a source, so it is asked last. */
  readonly general?: boolean;
  /** Its entries need name no author, so an agent may import it as its own. */
  readonly openToAgents?: boolean;
  /** It may hand back what Rookery told it, so a memory that says what one here says is left out. */
  readonly mayRepeat?: boolean;
  /** The name of another format that reads the same files alike, so that a record has one id through both. */
  readonly sameAs?: string;
  /** By content, and quickly. Where the user has named the format, less may be enough. */
  recognises(source: Source, isNamed?: boolean): Promise<boolean>;
  /** It throws only before its first entry, for a source or a version that it cannot read at all. */
  read(source: Source, options: ReadOptions): AsyncIterable<Entry>;
}

export interface ReadOptions {
  /** For a table: the column with the text, and how to read 03/04/2027. */
  readonly textColumn?: string;
  readonly dates?: "day-first" | "month-first";
  /** For telling what has expired. */
  readonly now?: Date;
}

/** `place` says where in the source it was, such as "notes/a.md, line 12". */
export type Entry = { readonly place: string } & (
  | ImportedRecord
  /** Between two memories, or a todo and a memory that it needs. */
  | { readonly type: "link"; readonly keys: readonly [Key, Key]; readonly at?: string }
  /** Two memories were recalled together, and `weight` is how strong their tie was at `at`. The same key twice records one memory's last use. */
  | {
      readonly type: "association";
      readonly keys: readonly [Key, Key];
      readonly at: string;
      readonly weight: number;
    }
  | AgentEntry
  /** The text of its file. The scripts and references that it names are taken from under `folder` in the source. */
  | { readonly type: "persona"; readonly source: unknown; readonly folder?: string }
  | { readonly type: "profile"; readonly key: string; readonly value: string }
  /** A page of project memory, for the repository that holds the source, or else for the one here. */
  | { readonly type: "page"; readonly name: string; readonly text: string; readonly at?: string }
  /** What a person wrote in an agent's `NOTES.md`. */
  | { readonly type: "notes"; readonly agent: string; readonly text: string }
  | { readonly type: "event"; readonly value: unknown }
  /** Left out on purpose. Entries are counted by reason, so it is a sentence with no detail of this one. */
  | { readonly type: "ignored"; readonly reason: string }
  | { readonly type: "unreadable"; readonly problem: string }
);

/** Any JSON that tells one record from all others of its format, whatever the file is called or has gained. */
export type Key = unknown;

/** A human with no id is the user. An agent that is not there yet is created. */
export interface Party {
  readonly kind: Actor["kind"];
  readonly id?: string;
}

/** The first that leads to a project counts. With none, the record is global and has the name as a tag. */
export interface ProjectHint {
  /** An absolute path on the machine that wrote the source. */
  readonly folder?: string;
  /** Such a path with a dash for all but its letters and digits, as Claude Code names its folders. */
  readonly slug?: string;
  readonly remote?: string;
  readonly name?: string;
  /** The repository that holds the source, or else the one here. */
  readonly ofSource?: boolean;
}

export interface AgentEntry {
  readonly type: "agent";
  readonly id: string;
  readonly name?: string;
  readonly description?: string;
  readonly aliases?: readonly string[];
  readonly archived?: boolean;
  readonly at?: string;
}

/** Times are ISO 8601, and UTC where they name no zone. */
interface Recorded<Step> {
  readonly key: Key;
  /** The id that people knew it by. `get` and the rest take it. It need not be unique. */
  readonly formerId?: string;
  /** The importing actor, unless given. */
  readonly author?: Party;
  /** When it was made. */
  readonly at?: string;
  readonly project?: ProjectHint;
  /** The source's own, where it has one. The record never gets more readers than that. */
  readonly visibility?: Visibility;
  /** Nobody chose to save it, so secrets are masked, and a text that is too long is cut. */
  readonly captured?: boolean;
  /** A private tag without its partner has cut its text short. */
  readonly shortened?: boolean;
  /**
   * What happened to it afterwards, in order, each by its author and at the time before unless it says
   * otherwise. A later run takes the steps that are newer than the record.
   */
  readonly steps?: readonly (Step & { readonly by?: Party; readonly at?: string })[];
}

/** `fields` are named and checked as the operation that makes such a record has them. Blank ones count as absent. */
export type ImportedRecord = MemoryEntry | TodoEntry | MemoEntry | KudosEntry;

export interface MemoryEntry
  extends Recorded<
    /** All of its fields as they then were. */
    | { readonly type: "revised"; readonly fields: unknown }
    | { readonly type: "superseded"; readonly key?: Key }
    | { readonly type: "forgotten"; readonly reason?: string }
  > {
  readonly type: "memory";
  /** Those of `remember`, but for `files` and `pin`. */
  readonly fields: unknown;
  /** Its `key` field is a `spotKey`. A later run moves the memory to the spot where it then is, and makes it current there. */
  readonly follows?: boolean;
}

export interface TodoEntry
  extends Recorded<
    | { readonly type: "updated"; readonly fields: unknown }
    | { readonly type: "accepted" | "reopened" }
    /** For `done`, the note is the outcome. */
    | { readonly type: "rejected" | "done" | "canceled" | "archived" | "dropped"; readonly note?: string }
  > {
  readonly type: "todo";
  /** title, description, priority, due, timeZone, tags, people, goal, outcome, constraints. */
  readonly fields: unknown;
  /** With none, it is in the pool. */
  readonly to?: Party;
  /** The source asked nobody's consent, so it starts open. */
  readonly accepted?: boolean;
  /** Of other todos in the source, earlier or later. Those that are missing, or close a circle, are left out. */
  readonly blockedBy?: readonly Key[];
  readonly parent?: Key;
}

export interface MemoEntry extends Recorded<{ readonly type: "read" | "archived" }> {
  readonly type: "memo";
  /** title, body, tags. */
  readonly fields: unknown;
  readonly to: Party;
  /** The first memo of the thread that it answers, which comes earlier. */
  readonly replyTo?: Key;
}

export interface KudosEntry
  extends Recorded<
    { readonly type: "acknowledged" } | { readonly type: "revoked"; readonly reason?: string }
  > {
  readonly type: "kudos";
  /** title, reason, tags, evidence (a list of texts). */
  readonly fields: unknown;
  readonly to: Party;
}
