import * as z from "zod/mini";
import { invalidField, RookeryError } from "../../../core/errors.js";
import type { LogEvent } from "../../../core/events.js";
import { LIMITS } from "../../../core/limits.js";
import { type ChangeOf, headOf, type RecordType } from "../../../core/records.js";
import { didYouMean } from "../../../core/suggest.js";
import { quote } from "../../../core/text.js";
import { circleOf } from "../../../core/visibility.js";
import type { Profile } from "./rules.js";

export const PROFILE_PURGED = "profile.purged";

const PAYLOADS = {
  "profile.set": z.strictObject({ person: z.string(), key: z.string(), value: z.string() }),
  "profile.unset": z.strictObject({ person: z.string(), key: z.string() }),
  // It blanks the earlier events of its key. The key can be set anew afterwards.
  [PROFILE_PURGED]: z.strictObject({ person: z.string(), key: z.string() }),
};

type ProfileChange = ChangeOf<typeof PAYLOADS>;

export const profileType: RecordType<Profile, ProfileChange> = {
  name: "profile",
  payloads: PAYLOADS,
  purgedBy: PROFILE_PURGED,
  purgedIn(history) {
    const purged = new Set<string>();
    const covered = [];
    for (const event of history.toReversed()) {
      const key = saidBy(event)?.key;
      if (key === undefined) continue;
      if (event.type === PROFILE_PURGED) purged.add(key);
      else if (purged.has(key)) covered.push(event.id);
    }
    return covered;
  },
  apply(profile, event) {
    const { person, key } = event.payload;
    const entries = (profile?.entries ?? []).filter((entry) => entry.key !== key);
    if (event.type === "profile.set") {
      entries.push({ key, value: event.payload.value, author: event.actor, at: event.time });
    }
    return { type: "profile", ...headOf(event), person, entries };
  },
  listing: (profile) => ({
    facet: { type: "profile", audience: [circleOf(profile.person)] },
    status: "active",
    at: Date.parse(profile.updatedAt),
  }),
};

export function decideSet(
  profile: Profile | undefined,
  person: string,
  key: string,
  value: string,
): ProfileChange[] {
  const entries = profile?.entries ?? [];
  const held = entries.find((entry) => entry.key === key);
  if (!held && entries.length >= LIMITS.profileEntries) {
    throw invalidField(
      "key",
      `would take the profile past ${LIMITS.profileEntries} entries`,
      "Unset one, or remember this as a memory.",
    );
  }
  return held?.value === value ? [] : [{ type: "profile.set", payload: { person, key, value } }];
}

export function decideUnset(profile: Profile | undefined, person: string, key: string): ProfileChange[] {
  const keys = (profile?.entries ?? []).map((entry) => entry.key);
  if (keys.includes(key)) return [{ type: "profile.unset", payload: { person, key } }];
  throw noEntry(key, keys);
}

/** A key that was removed can be purged too, and so can a purged one: another home may have set it meanwhile. */
export function decidePurge(history: readonly LogEvent[], person: string, key: string): ProfileChange[] {
  const keys = history.flatMap((event) => saidBy(event)?.key ?? []);
  if (keys.includes(key)) return [{ type: PROFILE_PURGED, payload: { person, key } }];
  throw noEntry(key, keys);
}

/** All that a key ever had. */
export function valuesIn(history: readonly LogEvent[], key: string): string[] {
  return history.map(saidBy).flatMap((said) => (said?.key === key ? (said.value ?? []) : []));
}

function saidBy({ payload }: LogEvent): { key: string; value?: string } | null {
  return payload as { key: string; value?: string } | null;
}

function noEntry(key: string, keys: readonly string[]): RookeryError {
  return new RookeryError(
    "not_found",
    `The profile has no entry ${quote(key)}.`,
    `${didYouMean(key, keys)}\`rookery profile show\` lists the entries.`,
  );
}
