import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../../core/paging.js";
import { limit, phrase } from "../../engine/fields.js";
import type { Listed } from "../../engine/listed.js";
import { feedOf, operation } from "../../engine/operation.js";
import { RENEWED } from "../work/index.js";
import { type ChangeSummary, FILTERS, select, summariseChange } from "./feeds.js";

export const timeline = operation({
  summary: "List what changed, the latest first",
  fields: { ...FILTERS, limit: limit(LIMITS.changes), cursor: phrase("From the page before") },
  readOnly: true,
  served: true,
  run: (
    context,
    { cursor, limit: size = LIMITS.changes.usual, ...filters },
  ): Promise<Listed<ChangeSummary>> =>
    context.read(async (snapshot) => {
      const feed = feedOf(context, "timeline");
      const [before] =
        cursor === undefined ? [Number.MAX_SAFE_INTEGER] : decodeCursor(feed, cursor, "cursor");
      const selection = await select(context, snapshot, filters);
      const events = await snapshot.changesBefore(selection, before, size + 1, [RENEWED]);
      const summaries = [];
      for (const { event } of events) summaries.push(await summariseChange(context, snapshot, event));
      const items = fitPage(summaries, size);
      const more = items.length < events.length;
      return defined({
        items,
        cursor: more ? encodeCursor(feed, [events[items.length - 1]!.sequence]) : undefined,
        more,
      });
    }),
});
