import * as z from "zod/mini";
import { invalidField, RookeryError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { type ChangeOf, headOf, type RecordType } from "../core/records.js";
import { didYouMean } from "../core/suggest.js";
import { quote } from "../core/text.js";
import { circleOf } from "../core/visibility.js";
import type { Profile } from "./profile.js";

const PAYLOADS = {
  "profile.set": z.strictObject({ person: z.string(), key: z.string(), value: z.string() }),
  "profile.unset": z.strictObject({ person: z.string(), key: z.string() }),
};

type ProfileChange = ChangeOf<typeof PAYLOADS>;

export const profileType: RecordType<Profile, ProfileChange> = {
  name: "profile",
  payloads: PAYLOADS,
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
  throw new RookeryError(
    "not_found",
    `The profile has no entry ${quote(key)}.`,
    `${didYouMean(key, keys)}\`rookery profile show\` lists the entries.`,
  );
}
