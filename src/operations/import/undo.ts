import type { Profile } from "../../agents/profile.js";
import { profileType } from "../../agents/profile-type.js";
import { actsFor } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import type { Change, LogEvent } from "../../core/events.js";
import { shortId } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import type { RecordState } from "../../core/records.js";
import { edit } from "../../memory/decide.js";
import { decideUnlink } from "../../memory/links.js";
import { type Memory, OPTIONAL_FIELDS } from "../../memory/memory.js";
import type { Snapshot } from "../../store/port.js";
import { followDecisions } from "../decision-entries.js";
import { integer } from "../fields.js";
import { type AnyRecord, isPurged, RECORD_TYPES, stateOf } from "../find.js";
import { type Context, operation, requireHuman, type Writer } from "../operation.js";
import { rest } from "../pacing.js";
import { type Warned, warned } from "../present.js";
import { recordTypeNamed } from "../record-types.js";
import { parseHistory } from "../replay.js";
import { atVersion } from "../versions.js";
import { eventsOfImport, type LedgerEntry, ledgerOf, type PastImport, saveEntry } from "./ledger.js";
import { undoFiles } from "./undo-files.js";

export interface Undone extends Warned {
  readonly id: number;
  readonly format: string;
  readonly path: string;
  /** Records, lines of the profile and files that were taken out or put back as they were. */
  readonly undone: number;
  /** What stays as it is, of which `warnings` names the first few. */
  readonly kept: number;
}

/** In place of a format, in the source of an undo's events. A later import looks past those. */
export const UNDO = "undo";
const MOST_WARNINGS = 20;

export const listImports = operation({
  summary: "List the imports that added something to this home, the latest first",
  fields: {},
  readOnly: true,
  run: (context): Promise<{ items: PastImport[] }> =>
    context.read(async (snapshot) => {
      const items: PastImport[] = [];
      for await (const { spans: _, files: _files, switchedOn: _on, ...past } of ledgerOf(snapshot))
        if (actsFor(context.principal, past.actor) && items.push(past) === LIMITS.list.most) break;
      return { items };
    }),
});

export const undoImport = operation({
  summary: "Take out all that an import brought. Importing the source again brings it back",
  fields: { id: integer("As `import list` shows it: the latest unless given") },
  readOnly: false,
  async run(context, { id }): Promise<Undone> {
    const entry = await context.read((snapshot) => findImport(context, snapshot, id));
    const [warnings, decisions]: [string[], string[]] = [[], []];
    const counts = { undone: 0, kept: 0 };
    const note = (outcome: string | boolean): void => {
      if (outcome === true) counts.undone += 1;
      else if (outcome && ++counts.kept <= MOST_WARNINGS) warnings.push(outcome);
    };
    for await (const events of eventsOfImport(context, entry)) {
      await context.writeAside(async (writer) => {
        for (const event of events) {
          const state = await stateOf(writer.transaction, event.record);
          const outcome = state ? await undoEvent(context, writer, entry, state, event) : false;
          if (outcome === true && (state as Partial<Memory>).content?.kind === "decision")
            decisions.push(event.record);
          note(outcome);
        }
      });
      context.progress("Undoing", counts.undone);
      await rest();
    }
    await undoFiles(context, entry, note);
    warnings.push(...(await followDecisions(context, decisions)));
    // Last, so that an undo which was cut short can be run again.
    await context.writeAside(({ transaction }) =>
      saveEntry(transaction, { ...entry, undoneAt: context.now.toISOString() }),
    );
    return { id: entry.id, format: entry.format, path: entry.path, ...counts, ...warned(warnings) };
  },
});

async function findImport(
  context: Context,
  snapshot: Snapshot,
  id: number | undefined,
): Promise<LedgerEntry> {
  for await (const entry of ledgerOf(snapshot)) {
    const isOwn = actsFor(context.principal, entry.actor);
    if (id === undefined ? entry.undoneAt !== undefined || !isOwn : entry.id !== id) continue;
    if (!isOwn) requireHuman(context, "undo another's import");
    if (entry.undoneAt === undefined) return entry;
    throw new RookeryError(
      "wrong_state",
      `Import ${id} is undone already.`,
      "Import its source again to bring it back.",
    );
  }
  throw new RookeryError(
    "not_found",
    `There is no import ${id ?? "to undo"}.`,
    "`rookery import list` shows them.",
  );
}

/** Whether something was undone, or else a sentence on what stays. Agents and projects are only names, and stay unsaid. */
async function undoEvent(
  { principal, now }: Context,
  writer: Writer,
  { spans }: LedgerEntry,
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
  const own = new Set(
    stored
      .filter(({ sequence }) => spans.some(([start, end]) => sequence > start && sequence <= end))
      .map((raw) => raw.event.id),
  );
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
