import { invalidField, RookeryError } from "../../core/errors.js";
import { integer, recordId } from "../../engine/fields.js";
import { type AnyRecord, findReadable, findRecord } from "../../engine/find.js";
import { type Context, operation } from "../../engine/operation.js";
import { parseHistory } from "../../engine/replay.js";
import { atVersion, draftsOf } from "../../engine/versions.js";
import type { Snapshot } from "../../store/port.js";
import { type MemoryRecord, presentWhole } from "../memory/present.js";
import { untrustedSections } from "../pages/here.js";
import { refreshIfAble } from "../pages/refresh.js";
import { presentWork, type WorkRecord } from "../work/present.js";
import { isWork } from "../work/work.js";

export const get = operation({
  summary: "Show one whole record",
  fields: { id: recordId(), version: integer("An earlier version, as history numbers them") },
  readOnly: true,
  async run(context, { id, version }): Promise<MemoryRecord | WorkRecord> {
    await refreshIfAble(context);
    return context.read(async (snapshot) => {
      const found = await findReadable(
        context,
        snapshot,
        id,
        "record",
        await untrustedSections(context, snapshot),
      );
      const wanted =
        version === undefined || version === found.version
          ? found
          : await earlier(context, snapshot, await findRecord(context, snapshot, id), version);
      return isWork(wanted)
        ? presentWork(context, snapshot, wanted)
        : presentWhole(context, snapshot, wanted);
    });
  },
});

export async function earlier<State extends AnyRecord>(
  { principal }: Context,
  snapshot: Snapshot,
  record: State,
  version: number,
): Promise<State> {
  const state = await atVersion(snapshot, record, version);
  const events = parseHistory(await snapshot.eventsOf(record.id));
  if (state && !draftsOf(principal, record, events).has(events[version - 1]?.id ?? "")) return state;
  if (state)
    throw new RookeryError(
      "forbidden",
      `Version ${version} is from when the ${record.type} was closed to you.`,
      "Ask its owner, or leave out the version.",
    );
  const problem =
    version < record.version
      ? `is gone, since the ${record.type} was purged`
      : `is past the ${record.type}'s last, ${record.version}`;
  throw invalidField("version", problem, `Leave it out to get the ${record.type} as it is now.`);
}
