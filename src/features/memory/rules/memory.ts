import type { Edited } from "../../../core/edits.js";
import type { Kind } from "../../../core/kinds.js";
import type { RecordState } from "../../../core/records.js";
import { audienceOf, type Owned, type Placement } from "../../../core/visibility.js";
import type { Pin, Proposal } from "./pins.js";

/** As a memory's persona: it is for all of them, whoever wrote it. */
export const EVERY_PERSONA = "*";

export const CONFIDENCES = ["low", "medium", "high"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export const STATUSES = ["current", "superseded", "forgotten", "purged"] as const;
export type Status = (typeof STATUSES)[number];

export interface FileAnchor {
  /** From the project's root, with forward slashes. */
  readonly path: string;
  /** SHA-256 of the content when the memory was saved. */
  readonly hash: string;
}

/** What a memory says. */
export interface Content {
  readonly text: string;
  readonly kind: Kind;
  /** When it was said or learned. */
  readonly at: string;
  readonly key?: string;
  readonly title?: string;
  readonly tags?: readonly string[];
  readonly people?: readonly string[];
  readonly rationale?: string;
  readonly goal?: string;
  readonly outcome?: string;
  readonly constraints?: readonly string[];
  readonly confidence?: Confidence;
  readonly source?: string;
  readonly verify?: string;
  readonly unknowns?: string;
  readonly thread?: string;
  /** The persona that learned it. */
  readonly persona?: string;
  /** A date, or a moment in UTC. */
  readonly due?: string;
  readonly pin?: boolean;
  readonly files?: readonly FileAnchor[];
}

/** The fields that a revision may remove. */
export const OPTIONAL_FIELDS = [
  "key",
  "title",
  "tags",
  "people",
  "rationale",
  "goal",
  "outcome",
  "constraints",
  "confidence",
  "source",
  "verify",
  "unknowns",
  "thread",
  "persona",
  "due",
  "pin",
  "files",
] as const satisfies readonly (keyof Content)[];
export type OptionalField = (typeof OPTIONAL_FIELDS)[number];

export interface Successor {
  /** Absent where the reader of an export may not see the successor. */
  readonly id?: string;
  readonly at: string;
}

export interface Memory extends RecordState, Owned, Edited {
  readonly type: "memory";
  readonly createdAt: string;
  /** The place of its first event in the log's order. It settles ties on `at`. */
  readonly order: string;
  readonly content: Content;
  readonly placement: Placement;
  /** Present while the pin is a human's. */
  readonly pinned?: Pin;
  /** Present where the pin is one person's, on a memory that others read: their `personMark`. */
  readonly pinnedFor?: string;
  /** What others want changed in a human's pin, the oldest first. */
  readonly proposals?: readonly Proposal[];
  /** No human gave it its key, so it retires no human's pin. This is the format of the event that did. */
  readonly keyedByAgent?: number;
  /** Named by `supersedes`. */
  readonly replacement?: Successor;
  /** The next value of its key. It follows from other records, so no event holds it. */
  readonly nextValue?: Successor;
  /** Those of its links that it holds. The memory at the other end holds the rest. */
  readonly links?: readonly { readonly id: string; readonly at: string }[];
  /** When it was last forgotten, which ended every link to it. */
  readonly unlinkedAt?: string;
  readonly confirmedAt?: string;
  readonly forgotten?: { readonly at: string; readonly reason?: string };
  /** Its import was undone, so it counts as forgotten. This holds whether it was so before. */
  readonly withdrawn?: Pick<Memory, "forgotten">;
  /** A purged value keeps its key's digest, so that the value before it stays retired. */
  readonly purged?: { readonly keyDigest?: string };
}

/** What recall finds: a memory, or a section of a page in the same shape. */
export interface Recallable extends Omit<Memory, "type" | "content"> {
  readonly type: "memory" | "section";
  readonly content: Omit<Content, "kind"> & { readonly kind: Kind | "section" };
  /** A section's page, and the memory that it is an edited copy of. */
  readonly page?: string;
  readonly copyOf?: string;
}

/** Whichever retired the memory first. */
export function successorOf({ replacement, nextValue }: Recallable): Successor | undefined {
  return replacement && (!nextValue || replacement.at <= nextValue.at) ? replacement : nextValue;
}

export function statusOf(memory: Recallable): Status {
  if (memory.purged) return "purged";
  if (memory.forgotten) return "forgotten";
  return successorOf(memory) ? "superseded" : "current";
}

export function readersOf(memory: Owned & { readonly placement: Placement }): readonly string[] {
  return audienceOf(memory, memory.placement);
}
