import { type Actor, LOCAL_HUMAN, mayMove } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { shortId } from "../../core/ids.js";
import type { RecordState } from "../../core/records.js";
import { maskedName } from "../../core/secrets/names.js";
import { clip, oneLine, quote } from "../../core/text.js";
import { notify } from "../../engine/extension-points.js";
import { type AnyRecord, findRecord, findStates, stateOf } from "../../engine/find.js";
import type { Context, Writer } from "../../engine/operation.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import type { Snapshot } from "../../store/port.js";
import { decideMove, retireVariant } from "../memory/index.js";
import { type LoggedPage, pageKey } from "../pages/index.js";
import { decideSwitch, type Settings, settingsRecordId, settingsType } from "../projects/index.js";
import { decideMove as decideMoveWork, isWork } from "../work/index.js";
import type { Keep } from "./git/keep.js";
import { readLedger } from "./git/ledger.js";
import { sharedIn } from "./git/sharing.js";
import { mentionOf, type SyncMention } from "./news.js";
import type { Waiting } from "./outbox.js";
import { SHARE_SWITCH, teamOf } from "./team.js";

// A human's answers about what agents saved without naming the team.

export interface Held extends SyncMention {
  readonly version: number;
  readonly by: Actor;
  /** The team has nothing of it yet. Otherwise only the agent's change waits. */
  readonly isNew: boolean;
  /** The start of all that would leave: its fields, or a page's new lines. */
  readonly words: string;
}

const LONGEST_WORDS = 2000;

export async function heldOf({ record, by, isNew, words }: Waiting): Promise<Held> {
  const { id, type, text } = mentionOf(record);
  const all = clip(words.join(" · "), LONGEST_WORDS);
  // The search for secrets has not seen it yet.
  const masked = await maskedName(all);
  return {
    id,
    type,
    version: record.version,
    text: type === "page" ? await maskedName(text) : clip(masked, text.length),
    by,
    isNew,
    words: masked,
  };
}

/** By id, the version that was seen, or nothing for whichever it has now. What was kept back is so no more. */
export async function passOn(
  context: Context,
  keeps: readonly Keep[],
  names: readonly string[],
): Promise<Map<string, number | undefined>> {
  const agreed = new Map<string, number | undefined>();
  if (names.length === 0) return agreed;
  await context.writeAside(async (writer) => {
    for (const typed of names) {
      const [, name = typed, version] = /^(.+)@(\d+)$/.exec(typed) ?? [];
      const { record, project } = await findShared(context, writer.transaction, keeps, name);
      await setShared(writer, record, project, true);
      agreed.set(record.id, version === undefined ? undefined : Number(version));
    }
  });
  return agreed;
}

/** What the team has nothing of becomes personal. Of anything else, what agents write stays here from now on. */
export async function keepBack(
  context: Context,
  keeps: readonly Keep[],
  names: readonly string[],
): Promise<string[]> {
  if (names.length === 0) return [];
  const { principal } = context;
  const ledgers = keeps.map(({ folder }) => readLedger(folder));
  const moved = await context.writeAside(async (writer) => {
    const ids = [];
    for (const name of names) {
      const { record, project } = await findShared(context, writer.transaction, keeps, name);
      const stored = await writer.transaction.eventsOf(record.id);
      const hasLeft = stored.some(({ sequence }) => ledgers.some(({ held }) => held.has(sequence)));
      if (record.type === "page" || hasLeft || !mayMove(principal, record.owner)) {
        await setShared(writer, record, project, false);
        continue;
      }
      const changes = isWork(record)
        ? decideMoveWork(record, "personal", project, principal)
        : decideMove(record, { visibility: "personal", project }, principal);
      const personal = await writer.commit(recordTypeNamed<AnyRecord>(record.type), record, changes);
      if (personal.type === "memory") await retireVariant(context, writer, personal);
      ids.push(record.id);
    }
    return ids;
  });
  return notify(context, "afterMemoryChange", moved);
}

async function setShared(writer: Writer, { id }: RecordState, project: string, on: boolean): Promise<void> {
  const record = settingsRecordId(LOCAL_HUMAN.id);
  const settings = await stateOf<Settings>(writer.transaction, record);
  const name = SHARE_SWITCH + id;
  if (on && !settings?.choices.some((choice) => choice.name === name)) return;
  await writer.commit(
    settingsType,
    settings ?? record,
    decideSwitch(settings, LOCAL_HUMAN.id, { name, project, on }),
  );
}

/** A record by its id, or a page by its name or id, in a project of one of the shared `keeps`. */
async function findShared(
  context: Context,
  snapshot: Snapshot,
  keeps: readonly Keep[],
  name: string,
): Promise<{ record: AnyRecord | LoggedPage; project: string }> {
  const projects = new Set<string>();
  for (const keep of keeps) for (const id of (await teamOf(snapshot, keep)).projects) projects.add(id);
  const query = {
    reader: context.principal,
    types: ["page"] as const,
    projects: [...projects],
    statuses: ["current"],
  };
  const pages = (await findStates<LoggedPage>(snapshot, query)).filter(
    (page) =>
      [page.id, shortId(page.id)].includes(name) ||
      [pageKey(name), pageKey(`${name}.md`)].includes(pageKey(page.name)),
  );
  if (pages.length > 1)
    throw new RookeryError(
      "ambiguous",
      `Several shared projects have a page ${quote(name)}.`,
      "Give the id that `rookery sync` lists it with.",
    );
  const record = pages[0] ?? (await findRecord(context, snapshot, name));
  const project = sharedIn(record, projects);
  if (project !== undefined) return { record, project };
  throw new RookeryError(
    "wrong_state",
    `${oneLine(name)} does not go to a shared keep: it is not a workspace or public record of a shared project.`,
    "It stays here as it is. `rookery revise ID --visibility workspace` shares a personal one.",
  );
}
