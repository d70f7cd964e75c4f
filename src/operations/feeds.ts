import type { Actor } from "../core/actors.js";
import { invalidField } from "../core/errors.js";
import type { LogEvent } from "../core/events.js";
import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../core/paging.js";
import { type Memory, STATUSES } from "../memory/memory.js";
import { choice, choices, flag, limit, phrase } from "./fields.js";
import { stateOf } from "./find.js";
import { operation } from "./operation.js";
import { type MemorySummary, summarise } from "./present.js";
import { SCOPE_FIELDS, selectMemories } from "./scope.js";

export interface Page<Item> {
  readonly items: Item[];
  /** Gives the next page. */
  readonly cursor?: string;
  /** Whether there is a next page now. */
  readonly more: boolean;
  /** The newest change that the reader may see. As `after` in `changes`, it gives what comes later. */
  readonly watermark: string;
}

/** One event, with its record as that is now. */
export interface ChangeSummary extends MemorySummary {
  /** Such as `memory.revised`. */
  readonly event: string;
  readonly eventId: string;
  readonly actor: Actor;
  readonly time: string;
}

const type = choice("Only records of this type", ["memory"]);

export const list = operation({
  summary: "List records in short, the latest first",
  fields: {
    type,
    ...SCOPE_FIELDS,
    status: choices("current unless given", STATUSES),
    pin: flag("Only pinned memories"),
    due: flag("Only memories with a due date, the earliest first"),
    limit: limit(LIMITS.list),
    cursor: phrase("From the page before"),
  },
  readOnly: true,
  run: (context, input): Promise<Page<MemorySummary>> =>
    context.read(async (snapshot) => {
      const feed = input.due ? "list-by-due" : "list";
      const [place, number = 0] =
        input.cursor === undefined ? [] : decodeCursor(feed, input.cursor, "cursor");
      const size = input.limit ?? LIMITS.list.usual;
      const selection = await selectMemories(context, snapshot, input);
      const records = await snapshot.records(
        {
          ...selection,
          statuses: input.status?.length ? input.status : ["current"],
          pinned: input.pin,
          dueBy: input.due ? Number.MAX_SAFE_INTEGER : undefined,
          after: place === undefined ? undefined : { place, number },
        },
        size + 1,
      );

      const summaries = [];
      for (const record of records) summaries.push(await summarise(snapshot, record.state as Memory));
      const items = fitPage(summaries, size);
      const last = items.length < records.length ? records[items.length - 1] : undefined;
      return defined({
        items,
        cursor: last && encodeCursor(feed, [(input.due ? last.due : last.at) ?? 0, last.number]),
        more: last !== undefined,
        watermark: encodeCursor("changes", [await snapshot.watermark(selection)]),
      });
    }),
});

export const changes = operation({
  summary: "List what changed, in order of arrival",
  fields: {
    after: phrase("A cursor or a watermark. From the start unless given"),
    type,
    ...SCOPE_FIELDS,
    limit: limit(LIMITS.changes),
  },
  readOnly: true,
  run: (context, input): Promise<Page<ChangeSummary>> =>
    context.read(async (snapshot) => {
      const [after] = input.after === undefined ? [0] : decodeCursor("changes", input.after, "after");
      if (after > (await snapshot.head()).sequence) {
        throw invalidField("after", "is from another home", "Leave it out to start from the beginning.");
      }
      const size = input.limit ?? LIMITS.changes.usual;
      const selection = await selectMemories(context, snapshot, input);
      const events = await snapshot.changes(selection, after, size + 1);

      const summaries: ChangeSummary[] = [];
      for (const { event } of events) {
        const { id, type: name, record, actor, time } = event as Partial<LogEvent> as LogEvent;
        const memory = await stateOf<Memory>(snapshot, record);
        if (memory)
          summaries.push({ event: name, eventId: id, actor, time, ...(await summarise(snapshot, memory)) });
      }
      const items = fitPage(summaries, size);
      const last = events[items.length - 1];
      return defined({
        items,
        cursor: last && encodeCursor("changes", [last.sequence]),
        more: items.length < events.length,
        watermark: encodeCursor("changes", [await snapshot.watermark(selection)]),
      });
    }),
});
