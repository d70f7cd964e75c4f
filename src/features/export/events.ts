import type { LogEvent } from "../../core/events.js";
import { defined } from "../../core/objects.js";
import { decodeCursor, encodeCursor } from "../../core/paging.js";
import { canRead } from "../../core/visibility.js";
import { phrase } from "../../engine/fields.js";
import { type AnyRecord, readableRecord } from "../../engine/find.js";
import { type Context, feedOf, operation } from "../../engine/operation.js";
import { hidesUnreadable } from "../../engine/privacy.js";
import { recordTypeOf } from "../../engine/record-types.js";
import { parseHistory, parseStored } from "../../engine/replay.js";
import { draftsOf } from "../../engine/versions.js";
import type { RawEvent, Snapshot } from "../../store/port.js";
import { knownAgent, principalOf } from "../agents/index.js";
import { asOf } from "../keeps/index.js";
import { visibleProjects } from "../projects/index.js";
import { RECORD_TYPES } from "../records/index.js";

export interface ExportPage {
  /** As they lie in the log. A malformed one has what could not be read under `damaged`. */
  readonly events: object[];
  readonly cursor?: string;
}

const PAGE = 200;

export const exportPage = operation({
  summary: "Write out the log's events: all for a human, and for others those they may read",
  fields: { cursor: phrase("From the page before") },
  readOnly: true,
  served: true,
  // For a human it then reads no index, which may be damaged.
  unattended: true,
  async run(context, { cursor }): Promise<ExportPage> {
    const [after] = cursor === undefined ? [0] : decodeCursor(feedOf(context, "export"), cursor, "cursor");
    const page = await context.store.rawEvents(after, PAGE);
    const last = page.at(-1);
    return defined({
      events: context.principal.admin
        ? page.map(({ event }) => event)
        : await context.read((snapshot) => readable(context, snapshot, page)),
      cursor: last && encodeCursor(feedOf(context, "export"), [last.sequence]),
    });
  },
});

async function readable(
  context: Context,
  snapshot: Snapshot,
  page: readonly RawEvent[],
): Promise<LogEvent[]> {
  const { actor } = context.principal;
  const agent = actor.kind === "agent" ? await knownAgent(context, snapshot, actor.id) : undefined;
  const principal = agent ? principalOf(agent) : context.principal;
  const visible = async (id: string): Promise<boolean> =>
    (await readableRecord({ ...context, principal }, snapshot, id)) !== undefined;
  const events = [];
  const drafts = new Map<string, Map<string, AnyRecord>>();
  const withoutDrafts = async (event: LogEvent, state: AnyRecord): Promise<LogEvent> => {
    if (state.version === 1 || !RECORD_TYPES.includes(state.type)) return event;
    if (!drafts.has(state.id))
      drafts.set(state.id, draftsOf(principal, state, parseHistory(await snapshot.eventsOf(state.id))));
    const then = drafts.get(state.id)!.get(event.id);
    return then ? asOf(event, then) : event;
  };
  let projects: string[] | undefined;
  for (const raw of page) {
    const type = recordTypeOf(String(raw.event.type));
    const record = await snapshot.record(String(raw.event.record));
    if (!type || record?.state.type !== type.name) continue;
    if (!canRead(principal, type.listing(record.state).facet.audience)) continue;
    if (type.name === "project" && hidesUnreadable(context)) {
      projects ??= (await visibleProjects(context, snapshot)).map(({ id }) => id);
      if (!projects.includes(record.state.id)) continue;
    }
    // A receipt may name records that only its writer could see.
    const { idempotency: _, ...stored } = parseStored(raw);
    const event = await withoutDrafts(stored, record.state as AnyRecord);
    events.push(event.payload !== null && type.censored ? await type.censored(event, visible) : event);
  }
  return events;
}
