import type { Profile } from "../../agents/profile.js";
import { profileType } from "../../agents/profile-type.js";
import type { Change, LogEvent } from "../../core/events.js";
import { shortId } from "../../core/ids.js";
import type { RecordState } from "../../core/records.js";
import { edit } from "../../memory/decide.js";
import { decideUnlink } from "../../memory/links.js";
import { OPTIONAL_FIELDS } from "../../memory/memory.js";
import type { LoggedPage } from "../../pages/page.js";
import { pageType } from "../../pages/page-type.js";
import { type AnyRecord, isPurged, RECORD_TYPES } from "../find.js";
import { type Context, type Writer } from "../operation.js";
import { recordTypeNamed } from "../record-types.js";
import { parseHistory } from "../replay.js";
import { atVersion } from "../versions.js";
import { isAmong, type LedgerEntry } from "./ledger.js";

/** In place of a format, in the source of an undo's events. A later import looks past those. */
export const UNDO = "undo";

/** Whether something was undone, or else a sentence on what stays. Agents and projects are only names, and stay unsaid. */
export async function undoEvent(
  { principal, now }: Context,
  writer: Writer,
  entry: LedgerEntry,
  state: RecordState,
  event: LogEvent,
): Promise<boolean | string> {
  const commit = async (changes: readonly Change[]): Promise<boolean> => {
    const by = { actor: principal.actor, time: now.toISOString(), source: { imported: UNDO } };
    await writer.commit(recordTypeNamed(state.type), state, changes, by);
    return changes.length > 0;
  };
  if (state.type === profileType.name) {
    const { person, key, value } = event.payload as Record<string, string | undefined>;
    const isSame = (state as Profile).entries.some(
      (one) => one.key === key && one.value === value && one.at === event.time,
    );
    return isSame && commit([{ type: "profile.unset", payload: { person, key } }]);
  }
  if (state.type === pageType.name) {
    const { project, name, status, event: latest } = state as LoggedPage;
    if (status !== "current" || latest !== event.id) return false;
    const [oldest] = await writer.transaction.eventsOf(state.id);
    const isNew = event.source?.imported !== undefined || isAmong(entry, oldest!.sequence);
    return isNew
      ? commit([{ type: "page.removed", payload: { project, name } }])
      : `The page ${name} was here before, and keeps its later version. \`rookery page restore\` goes back.`;
  }
  const record = state as AnyRecord;
  if (
    !RECORD_TYPES.includes(record.type) ||
    isPurged(record) ||
    record.withdrawn ||
    record.lost?.includes(event.id)
  )
    return false;
  const brings = event.version === 1 || event.type.endsWith(".reinstated");
  if (brings) return commit([{ type: `${record.type}.withdrawn`, payload: {} }]);
  if (record.type === "memory" && event.type === "memory.linked")
    return commit(decideUnlink(record, (event.payload as { other?: string }).other ?? ""));

  // The import changed a record that was here before. That is seen to once, at the first of its changes.
  const stored = await writer.transaction.eventsOf(record.id);
  const own = new Set(stored.filter(({ sequence }) => isAmong(entry, sequence)).map((raw) => raw.event.id));
  const history = parseHistory(stored);
  const first = history.findIndex(({ id, type }) => own.has(id) && type !== "memory.linked");
  if (
    history[first]?.id !== event.id ||
    history.some(({ id, type }) => own.has(id) && type.endsWith(".reinstated"))
  )
    return false;
  const isLast = history.slice(first).every(({ id, source }) => own.has(id) || source?.imported === UNDO);
  const before = isLast ? await atVersion(writer.transaction, record, first) : undefined;
  if (record.type !== "memory" || before?.type !== "memory" || (record.replacement && !before.replacement))
    return `The ${record.type} ${shortId(record.id)} was here before, and keeps what the import changed. \`rookery history\` shows what.`;
  const gone = OPTIONAL_FIELDS.filter((field) => before.content[field] === undefined);
  const back = record.forgotten && !before.forgotten ? [{ type: "memory.unforgotten", payload: {} }] : [];
  return commit([...back, ...edit(record, before.content, gone)]);
}
