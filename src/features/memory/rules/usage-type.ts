import * as z from "zod/mini";
import { type ChangeOf, headOf, type RecordState, type RecordType } from "../../../core/records.js";
import type { Recall } from "../../../core/usage.js";

/** A batch of recalls. It holds ids and times, and never a query. */
interface RollUp extends RecordState {
  readonly type: "usage";
  readonly recalls: readonly Recall[];
}

const recall = z.strictObject({
  at: z.int(),
  ids: z.readonly(z.array(z.string()).check(z.maxLength(100))),
  weight: z.optional(z.number().check(z.nonnegative())),
});
const PAYLOADS = { "usage.rolled": z.strictObject({ recalls: z.readonly(z.array(recall)) }) };

export const usageType: RecordType<RollUp, ChangeOf<typeof PAYLOADS>> = {
  name: "usage",
  payloads: PAYLOADS,
  apply: (known, event) => known ?? { type: "usage", ...headOf(event), recalls: event.payload.recalls },
  // It names every actor's memories, so no actor is among its readers.
  listing: ({ updatedAt }) => ({
    facet: { type: "usage", audience: ["home"] },
    status: "rolled",
    at: Date.parse(updatedAt),
  }),
  recalls: ({ recalls }) => recalls,
};
