import { operation } from "../../engine/operation.js";
import type { RecordQuery, Snapshot } from "../../store/port.js";
import { LIST_FILTERS, listQuery } from "./feeds.js";

/** Stored statuses that the clock parts in two: before the record's `until`, and from then on. */
const PARTED = [
  { type: "memo", stored: "sent", before: "scheduled", after: "sent" },
  { type: "reservation", stored: "active", before: "active", after: "expired" },
] as const;

export const count = operation({
  summary: "Count the records that list gives with the same filters",
  fields: { ...LIST_FILTERS, due: { ...LIST_FILTERS.due, description: "Only what has a due date" } },
  readOnly: true,
  served: true,
  run: (context, input): Promise<{ total: number }> =>
    context.read(async (snapshot) => {
      const { query, wanted } = await listQuery(context, snapshot, input);
      const unwanted = wanted ? await countUnwanted(snapshot, query, wanted, context.now) : 0;
      return { total: (await snapshot.count(query)) - unwanted };
    }),
});

async function countUnwanted(
  snapshot: Snapshot,
  query: RecordQuery,
  wanted: readonly string[],
  now: Date,
): Promise<number> {
  let unwanted = 0;
  for (const { type, stored, before, after } of PARTED) {
    if (!query.types.includes(type) || !query.statuses?.includes(stored)) continue;
    const both = { ...query, types: [type], statuses: [stored] };
    const early = await snapshot.count({ ...both, liveAt: now.getTime() });
    if (!wanted.includes(before)) unwanted += early;
    if (!wanted.includes(after)) unwanted += (await snapshot.count(both)) - early;
  }
  return unwanted;
}
