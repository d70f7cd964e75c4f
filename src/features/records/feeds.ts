import { type Actor, sameActor } from "../../core/actors.js";
import { invalidField } from "../../core/errors.js";
import type { LogEvent } from "../../core/events.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../../core/paging.js";
import type { Selection } from "../../core/selection.js";
import { choices, flag, limit, type Parsed, phrase } from "../../engine/fields.js";
import { type AnyRecord, stateOf } from "../../engine/find.js";
import { type Listed, pageOfRecords } from "../../engine/listed.js";
import { type Context, feedOf, operation } from "../../engine/operation.js";
import { parseHistory } from "../../engine/replay.js";
import { waitField, waitFor } from "../../engine/waiting.js";
import type { RawEvent, RecordQuery, Snapshot } from "../../store/port.js";
import { SCOPE_FIELDS, STATUSES, selectMemories, statusOf } from "../memory/index.js";
import {
  BY_THE_CLOCK,
  HOLDER_FIELD,
  isWork,
  latestNews,
  newsAfter,
  RENEWED,
  readHolders,
  remarkOn,
  WORK_STATUSES,
  workStatus,
} from "../work/index.js";
import { RECORD_TYPES } from "./any-record.js";
import { proposalsAmong } from "./history.js";
import { REMOTE_CHANGES } from "./remote.js";
import { type RecordSummary, summariseRecord } from "./summary.js";

export interface Page<Item> extends Listed<Item> {
  /** The newest change that the reader may see. As `after` in `changes`, it gives what comes later. */
  readonly watermark: string;
}

/** One event, with its record as that is now. */
export type ChangeSummary = RecordSummary & {
  /** Such as `memory.revised`. */
  readonly event: string;
  readonly eventId: string;
  readonly actor: Actor;
  readonly time: string;
  /** With `news`: the start of the reason or outcome. */
  readonly remark?: string;
};

export const FILTERS = {
  type: choices("Only records of these types", [...RECORD_TYPES, "note"]),
  ...SCOPE_FIELDS,
  to: HOLDER_FIELD,
};

/** What is not over yet. */
const LIVE = ["current", "assigned", "open", "sent", "read", "given", "acknowledged", "active"] as const;

/** Which records `list` gives and `count` counts. */
export const LIST_FILTERS = {
  ...FILTERS,
  status: choices("Those that are not over, unless given", [...STATUSES, ...WORK_STATUSES]),
  all: flag("In any status"),
  pin: flag("Only pinned memories"),
  due: flag("Only what has a due date, the earliest first"),
};

/** The query has the stored statuses behind those that are `wanted`. */
export async function listQuery(
  context: Context,
  snapshot: Snapshot,
  input: Parsed<typeof LIST_FILTERS>,
): Promise<{ selection: Selection; query: RecordQuery; wanted?: readonly string[] }> {
  const selection = await select(context, snapshot, input);
  const wanted = input.status?.length ? input.status : input.all ? undefined : LIVE;
  const query = {
    ...selection,
    statuses: wanted?.map((status) => BY_THE_CLOCK[status as keyof typeof BY_THE_CLOCK] ?? status),
    pinned: input.pin,
    dueBy: input.due ? Number.MAX_SAFE_INTEGER : undefined,
  };
  return { selection, query, wanted };
}

export const list = operation({
  summary: "List records in short, the latest first",
  fields: {
    ...LIST_FILTERS,
    limit: limit(LIMITS.list),
    cursor: phrase("From the page before"),
  },
  readOnly: true,
  served: true,
  run: (context, input): Promise<Page<RecordSummary>> =>
    context.read(async (snapshot) => {
      const { selection, query, wanted } = await listQuery(context, snapshot, input);
      const page = await pageOfRecords(
        snapshot,
        feedOf(context, input.due ? "list-by-due" : "list"),
        query,
        input,
        async (state) => {
          const record = state as AnyRecord;
          const status = isWork(record) ? workStatus(record, context.now) : statusOf(record);
          return (wanted?.includes(status) ?? true)
            ? summariseRecord(snapshot, record, context.now)
            : undefined;
        },
      );
      return {
        ...page,
        watermark: encodeCursor(feedOf(context, "changes"), [await snapshot.watermark(selection)]),
      };
    }),
});

const CHANGES_FIELDS = {
  after: phrase(
    "A cursor or a watermark. Unless given: from the start, with wait from now, and with news the latest",
  ),
  wait: waitField("If there is nothing yet"),
  news: flag(
    "Only what others did to todos that you were working on or gave away, with the reason or outcome",
  ),
  ...FILTERS,
  limit: limit(LIMITS.changes),
};

export const changes = operation({
  summary: "List what changed, in order of arrival",
  fields: CHANGES_FIELDS,
  readOnly: true,
  served: true,
  remote: REMOTE_CHANGES,
  async run(context, input): Promise<Page<ChangeSummary>> {
    const { sequence: last } = await context.read((snapshot) => snapshot.head());
    const [after] =
      input.after === undefined
        ? [input.wait ? last : 0]
        : decodeCursor(feedOf(context, "changes"), input.after, "after");
    if (after > last)
      throw invalidField("after", "is from another home", "Leave it out to start from the beginning.");
    return waitFor(
      context,
      input.wait,
      () => context.read((snapshot) => changesAfter(context, snapshot, after, input)),
      ({ items, more }) => items.length > 0 || more,
    );
  },
});

async function changesAfter(
  context: Context,
  snapshot: Snapshot,
  after: number,
  input: Parsed<typeof CHANGES_FIELDS>,
): Promise<Page<ChangeSummary>> {
  const size = input.limit ?? LIMITS.changes.usual;
  const selection = await select(context, snapshot, input);
  const isLatest = input.after === undefined && !input.wait;
  const { events, next } = input.news
    ? isLatest
      ? { events: await latestNews(context, snapshot, selection, size), next: undefined }
      : await newsAfter(context, snapshot, selection, after, size + 1)
    : { events: await snapshot.changes(selection, after, size + 1, [RENEWED]), next: undefined };
  const summaries: ChangeSummary[] = [];
  for (const { event } of events)
    summaries.push({
      ...(await summariseChange(context, snapshot, event)),
      ...(input.news && remarkOn(event)),
    });
  const items = fitPage(summaries, size);
  const last =
    items.length < events.length ? events[items.length - 1]?.sequence : (next ?? events.at(-1)?.sequence);
  return defined({
    items,
    cursor: last === undefined ? undefined : encodeCursor(feedOf(context, "changes"), [last]),
    more: items.length < events.length || next !== undefined,
    watermark: encodeCursor(feedOf(context, "changes"), [await snapshot.watermark(selection)]),
  });
}

export async function summariseChange(
  context: Context,
  snapshot: Snapshot,
  event: RawEvent["event"],
): Promise<ChangeSummary> {
  const { id, type: name, record, actor, time } = event as Partial<LogEvent> as LogEvent;
  const state = (await stateOf<AnyRecord>(snapshot, record))!;
  const summary = await summariseRecord(snapshot, state, context.now);
  const sealed = summary.status === "scheduled" && !sameActor(summary.author, context.principal.actor);
  const mayBeHeld = state.type === "memory" && actor.kind !== "human" && name !== "memory.created";
  const isHeld = mayBeHeld && proposalsAmong(parseHistory(await snapshot.eventsOf(record))).has(id);
  return {
    event: isHeld ? "memory.proposed" : name,
    eventId: id,
    actor,
    time,
    ...summary,
    ...(sealed && { title: "" }),
  };
}

export async function select(
  context: Context,
  snapshot: Snapshot,
  input: Parsed<typeof FILTERS>,
): Promise<Selection> {
  const { type: types = [], to } = input;
  const notes = types.includes("note");
  if (notes && types.length > 1)
    throw invalidField("type", "holds note, which goes with no other type", "Ask for notes alone.");
  const selection = await selectMemories(context, snapshot, notes ? { ...input, kind: ["note"] } : input);
  return {
    ...selection,
    types: types.length === 0 || notes ? RECORD_TYPES : types,
    holders: await readHolders(context, snapshot, to),
  };
}
