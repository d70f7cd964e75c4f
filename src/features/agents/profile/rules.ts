import type { Actor, Principal } from "../../../core/actors.js";
import { RookeryError } from "../../../core/errors.js";
import type { RecordState } from "../../../core/records.js";

export interface ProfileEntry {
  readonly key: string;
  readonly value: string;
  readonly author: Actor;
  readonly at: string;
}

/** What all of a person's agents know about that person. */
export interface Profile extends RecordState {
  readonly type: "profile";
  readonly person: string;
  readonly entries: readonly ProfileEntry[];
}

const LEADING_KEYS = ["name", "role", "preferences", "focus"];

export function personOf(principal: Principal): string {
  if (principal.person !== undefined) return principal.person;
  throw new RookeryError("forbidden", "A system actor has no profile.", "Act as a human or an agent.");
}

export function profileRecordId(person: string): string {
  return `profile:${person}`;
}

/** "Focus areas", "focus_areas" and "focus-areas" are one key. */
export function profileKey(typed: string): string {
  return typed
    .trim()
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
}

/** The usual keys first, so that a tight brief keeps them. */
export function entriesOf(profile: Profile | undefined): ProfileEntry[] {
  const rank = ({ key }: ProfileEntry): number =>
    LEADING_KEYS.includes(key) ? LEADING_KEYS.indexOf(key) : LEADING_KEYS.length;
  return (profile?.entries ?? []).toSorted((a, b) => rank(a) - rank(b));
}
