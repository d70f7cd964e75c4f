import { copiesOf } from "../../../engine/copies.js";
import { blankPart, eraseCopies } from "../../../engine/erased.js";
import { idempotencyKey } from "../../../engine/fields.js";
import { stateOf } from "../../../engine/find.js";
import { operation, requireHuman } from "../../../engine/operation.js";
import { parseHistory } from "../../../engine/replay.js";
import { type ProfileChanged, setProfile } from "./operations.js";
import { type Profile, personOf, profileKey, profileRecordId } from "./rules.js";
import { decidePurge, profileType, valuesIn } from "./type.js";

export const purgeProfile = operation({
  summary:
    "Erase an entry of the profile, with all its earlier values, from every file of the home. Humans only",
  fields: { key: setProfile.fields.key, idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  remote: { erases: true },
  async run(context, input): Promise<ProfileChanged & { unreachable: string[] }> {
    requireHuman(context, "purge an entry of the profile");
    const person = personOf(context.principal);
    const [id, key] = [profileRecordId(person), profileKey(input.key)];
    const found = await context.read(async (snapshot) =>
      copiesOf(context, snapshot, id, valuesIn(parseHistory(await snapshot.eventsOf(id)), key)),
    );
    // The copies are kept with the result, since a retry has no text left to look for.
    const { version, copies } = await context.write(async (writer) => {
      const { transaction } = writer;
      const changes = decidePurge(parseHistory(await transaction.eventsOf(id)), person, key);
      const profile = await writer.commit(
        profileType,
        (await stateOf<Profile>(transaction, id)) ?? id,
        changes,
      );
      await blankPart(transaction, profileType, id);
      return { version: profile.version, copies: found };
    });
    const unreachable = [
      ...copies,
      ...(await eraseCopies(context, profileType, id)),
      "exports and copies of the home made earlier, and agents' transcripts",
    ];
    return { key, version, unreachable };
  },
});
