import { invalidField, RookeryError } from "../core/errors.js";
import type { Snapshot } from "../store/port.js";
import { isWork } from "../work/work.js";
import { integer, recordId } from "./fields.js";
import { type AnyRecord, findReadable, findRecord } from "./find.js";
import { type Context, operation } from "./operation.js";
import { refreshIfAble } from "./page-refresh.js";
import { untrustedSections } from "./pages-here.js";
import { type MemoryRecord, presentWhole } from "./present.js";
import { parseHistory } from "./replay.js";
import { atVersion, draftsOf } from "./versions.js";
import { presentWork, type WorkRecord } from "./work/present.js";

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
