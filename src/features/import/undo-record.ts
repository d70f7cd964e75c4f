import type { Change, LogEvent } from "../../core/events.js";
import { shortId } from "../../core/ids.js";
import type { RecordState } from "../../core/records.js";
import { type AnyRecord, stateOf } from "../../engine/find.js";
import type { Context, Writer } from "../../engine/operation.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import { parseHistory } from "../../engine/replay.js";
import type { Snapshot } from "../../store/port.js";
import type { Memory } from "../memory/index.js";
import { isPurged, RECORD_TYPES } from "../records/index.js";
import { bringsRecord, isAmong, type Spanned, UNDO } from "./ledger.js";
import { reversalOf } from "./reversal.js";

export interface UndoResult {
  readonly isChanged: boolean;
  /** A sentence on what stays. */
  readonly stays?: string;
}

/** Takes back all that an import did to one record. An agent or a project that it added is only a name, and stays unsaid. */
export async function undoRecord(
  { principal, now }: Context,
  writer: Writer,
  entry: Spanned,
  state: RecordState,
): Promise<UndoResult> {
  const type = recordTypeNamed(state.type);
  const commit = async (changes: readonly Change[]): Promise<boolean> => {
    const by = { actor: principal.actor, time: now.toISOString(), source: { imported: UNDO } };
    await writer.commit(type, state, changes, by);
    return changes.length > 0;
  };
  const record = RECORD_TYPES.includes((state as AnyRecord).type) ? (state as AnyRecord) : undefined;
  if (record?.withdrawn || ["project", "usage", "person"].includes(state.type)) return { isChanged: false };
  // Most records have one event, and reading it again would double the time.
  const stored = record?.version === 1 ? undefined : await writer.transaction.eventsOf(state.id);
  const isNew = !stored || bringsRecord(entry, stored);
  const own = new Set(
    stored?.filter(({ sequence }) => isAmong(entry, sequence)).map(({ event }) => event.id),
  );
  const history = parseHistory(stored ?? []);
  const name = record ? `The ${record.type} ${shortId(record.id)}` : describe(state);

  if (record ? isPurged(record) : (state as { status?: string }).status === "purged") {
    const isByImport =
      !isNew && history.some(({ id, type: event }) => own.has(id) && event === type.purgedBy);
    return {
      isChanged: false,
      stays: isByImport ? `${name} was purged by the import, which nothing undoes.` : undefined,
    };
  }
  if (isNew && record)
    return { isChanged: await commit([{ type: `${record.type}.withdrawn`, payload: {} }]) };
  if (isNew && state.type === "agent") return { isChanged: false };
  const isOutdated = record?.type === "memory" && (await isReplacedAgain(writer.transaction, entry, record));
  const isOwn = ({ id }: LogEvent): boolean => own.has(id);
  const { changes, isPartial } = reversalOf(type, history, isOwn, isOutdated ? ["replacement"] : []);
  const isChanged = await commit(changes);
  if (!record || !isPartial) return { isChanged };
  return {
    isChanged,
    stays: `${name} was here before, and keeps what was changed after the import. \`rookery history\` shows what.`,
  };
}

/** What replaced it was itself replaced, and not by this import. Bringing it back would revive what the user has corrected. */
async function isReplacedAgain(
  snapshot: Snapshot,
  entry: Spanned,
  { replacement }: Memory,
): Promise<boolean> {
  const line = new Set([replacement?.id]);
  for (const id of line) {
    const next = id === undefined ? undefined : await stateOf<Memory>(snapshot, id);
    if (!next?.replacement) continue;
    const by = (await snapshot.eventsOf(next.id)).findLast(({ event }) => event.type === "memory.superseded");
    if (by && !isAmong(entry, by.sequence)) return true;
    line.add(next.replacement.id);
  }
  return false;
}

function describe(state: RecordState & { name?: string }): string {
  return `The ${state.type} ${state.name ?? ""}`.trim();
}
