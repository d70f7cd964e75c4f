import { integer, recordId } from "../../engine/fields.js";
import { findReadable, findRecord } from "../../engine/find.js";
import { operation } from "../../engine/operation.js";
import { earlier } from "../../engine/versions.js";
import { type MemoryRecord, presentWhole } from "../memory/index.js";
import { refreshIfAble, untrustedSections } from "../pages/index.js";
import { isWork, presentWork, type WorkRecord } from "../work/index.js";

export const get = operation({
  summary: "Show one whole record",
  fields: { id: recordId(), version: integer("An earlier version, as history numbers them") },
  readOnly: true,
  served: true,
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
