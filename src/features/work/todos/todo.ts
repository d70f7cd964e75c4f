import type { Actor } from "../../../core/actors.js";
import type { Holder } from "../../../core/worker.js";
import type { Work } from "../work.js";

export const PRIORITIES = ["urgent", "high", "normal", "low"] as const;
export type Priority = (typeof PRIORITIES)[number];

export type TodoStatus = "assigned" | "open" | "rejected" | "done" | "canceled" | "archived" | "dropped";

/** A lease's upkeep, which is no news to anyone. */
export const RENEWED = "todo.renewed";

/** What a todo says. */
export interface TodoDetails {
  readonly title: string;
  readonly description?: string;
  readonly priority?: Priority;
  readonly tags?: readonly string[];
  readonly people?: readonly string[];
  readonly goal?: string;
  readonly outcome?: string;
  readonly constraints?: readonly string[];
  /** A date, or a moment with its offset. */
  readonly due?: string;
  readonly timeZone?: string;
  /** The ids of todos that must end first, and of the one that it is part of. */
  readonly blockedBy?: readonly string[];
  readonly parent?: string;
  /** The ids of memories that whoever does it needs. */
  readonly memories?: readonly string[];
}

/** The fields that an update may remove. */
export const OPTIONAL_DETAILS = [
  "description",
  "priority",
  "tags",
  "people",
  "goal",
  "outcome",
  "constraints",
  "due",
  "blockedBy",
  "parent",
  "memories",
] as const satisfies readonly (keyof TodoDetails)[];
export type OptionalDetail = (typeof OPTIONAL_DETAILS)[number];

/** What a worker agrees to. If someone else changes it, they are asked again. */
export const TERMS: readonly (keyof TodoDetails)[] = ["title", "description", "goal", "constraints"];

export function rewords({ set, clear }: { set: Partial<TodoDetails>; clear: readonly string[] }): boolean {
  return TERMS.some((field) => field in set || clear.includes(field));
}

export interface Claim extends Holder {
  readonly since: string;
  readonly until: string;
  readonly leaseMs: number;
}

/** With no `to`, it is in the pool. */
export interface Todo extends Work<"todo", TodoStatus>, TodoDetails {
  /** The assignee has agreed to it as it now reads. */
  readonly accepted?: boolean;
  /** It stays after its lease has run out, until the todo moves on. */
  readonly claim?: Claim;
  readonly doneBy?: Actor;
  /** Why it was rejected, canceled or put away. */
  readonly reason?: string;
  /** How many of its last versions only renewed a lease. */
  readonly renewals?: number;
}

/** The statuses that each move starts from. */
export const STARTS_FROM = {
  accepted: ["assigned"],
  rejected: ["assigned"],
  claimed: ["open"],
  done: ["open"],
  canceled: ["assigned", "open", "rejected"],
  reopened: ["done", "canceled", "rejected"],
  assigned: ["assigned", "open", "rejected"],
  archived: ["assigned", "open", "rejected", "done", "canceled"],
  dropped: ["assigned", "open", "rejected", "done", "canceled", "archived"],
  resurfaced: ["archived", "dropped"],
  updated: ["assigned", "open", "rejected"],
} as const satisfies Record<string, readonly TodoStatus[]>;
export type Move = keyof typeof STARTS_FROM;

export function allows({ status }: Todo, move: Move): boolean {
  return (STARTS_FROM[move] as readonly string[]).includes(status);
}

export function liveClaim({ claim }: Todo, now: Date): Claim | undefined {
  return claim && Date.parse(claim.until) > now.getTime() ? claim : undefined;
}
