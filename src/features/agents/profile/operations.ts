import { LIMITS } from "../../../core/limits.js";
import { idempotencyKey, nonBlankText, required } from "../../../engine/fields.js";
import { stateOf } from "../../../engine/find.js";
import { type Context, operation } from "../../../engine/operation.js";
import {
  entriesOf,
  type Profile,
  type ProfileEntry,
  personOf,
  profileKey,
  profileRecordId,
} from "./rules.js";
import { decideSet, decideUnset, profileType } from "./type.js";

export interface ProfileChanged {
  readonly key: string;
  readonly version: number;
}

const key = required(nonBlankText("name, role, preferences, focus, or any other", LIMITS.labelBytes));

export const showProfile = operation({
  summary: "Show what all agents know about the user",
  fields: {},
  readOnly: true,
  served: true,
  async run(context): Promise<{ items: ProfileEntry[] }> {
    const id = profileRecordId(personOf(context.principal));
    return { items: entriesOf(await context.read((snapshot) => stateOf<Profile>(snapshot, id))) };
  },
});

export const setProfile = operation({
  summary: "Set an entry of the user's profile, which starts every brief",
  fields: {
    key,
    value: required(nonBlankText("Replaces the old value", LIMITS.profileValueBytes)),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  run: (context, input): Promise<ProfileChanged> =>
    change(context, input.key, (profile, person, name) => decideSet(profile, person, name, input.value)),
});

export const unsetProfile = operation({
  summary: "Remove an entry from the user's profile",
  fields: { key, idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  run: (context, input): Promise<ProfileChanged> => change(context, input.key, decideUnset),
});

function change(context: Context, typed: string, decide: typeof decideUnset): Promise<ProfileChanged> {
  const person = personOf(context.principal);
  const id = profileRecordId(person);
  const name = profileKey(typed);
  return context.write(async (writer) => {
    const profile = await stateOf<Profile>(writer.transaction, id);
    const { version } = await writer.commit(profileType, profile ?? id, decide(profile, person, name));
    return { key: name, version };
  });
}
