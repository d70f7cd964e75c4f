import { LOCAL_HUMAN, localPrincipal, type Principal } from "../../core/actors.js";
import { messageOf } from "../../core/errors.js";
import { STATEMENT_KINDS } from "../../core/kinds.js";
import type { Facet } from "../../core/selection.js";
import { findStates, stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import { RULES_VERSION } from "../../engine/rules-version.js";
import type { LogHead, Snapshot } from "../../store/port.js";
import { type Agent, isActorId } from "../agents/index.js";
import { type AnyWork, WORK_TYPES } from "../work/index.js";
import { gather, SUBJECTS, type ViewSubject } from "./gather.js";
import type { ViewFailure, ViewFolders, ViewMark } from "./port.js";

const EVERYTHING = localPrincipal(LOCAL_HUMAN);
const MOST_NAMED = 10;

/**
 * Rewrites the views that the log has moved past, or with `all` compares every one with its file.
 * It never throws: a write that is in the log must not look failed.
 */
export async function refreshViews({ store, ports }: Context, all = false): Promise<ViewFailure[]> {
  try {
    const folders = await ports.views?.();
    if (!folders) return [];
    // As the only writer, so that an older state cannot overwrite a newer one's files.
    return await store.write(async (transaction) => {
      const head = await transaction.head();
      if (head.rulesVersion !== RULES_VERSION || head.indexed < head.sequence) return [];
      return refresh(transaction, folders, head, all);
    });
  } catch (error) {
    return [{ path: "agents", problem: messageOf(error) }];
  }
}

/** For one reader. The names of another agent's files would tell of its records. */
export function describeFailures({ actor, admin }: Principal, failures: readonly ViewFailure[]): string[] {
  const messages = failures.map(({ agent, path, problem }) =>
    admin || agent === undefined || (actor.kind === "agent" && agent === actor.id)
      ? `${path} cannot be written: ${problem.replace(/\.$/, "")}.`
      : `A view of ${agent} cannot be written.`,
  );
  const shown = [...new Set(messages)].slice(0, MOST_NAMED);
  return shown.length === 0
    ? []
    : [...shown, "No record is lost. Clear the way, then run `rookery rebuild`."];
}

async function refresh(
  snapshot: Snapshot,
  folders: ViewFolders,
  head: LogHead,
  all: boolean,
): Promise<ViewFailure[]> {
  // The time is the last event's, so the same log always gives the same files.
  const [latest] = await snapshot.events(head.sequence - 1, 1);
  const mark = {
    origin: head.origin,
    rules: RULES_VERSION,
    sequence: head.sequence,
    time: Date.parse(String(latest?.event.time)) || 0,
  };
  const last = all ? undefined : folders.lastMark();
  const usable = last?.origin === mark.origin && last.rules === mark.rules && last.sequence <= mark.sequence;
  if (usable && last.sequence === mark.sequence) return [];

  const failures = [];
  for (const [key, subjects] of usable
    ? await changedSince(snapshot, last, mark)
    : await everything(snapshot)) {
    const agent = await stateOf<Agent>(snapshot, key);
    if (agent?.type !== "agent" || !isActorId(agent.agentId)) continue;
    const wanted = folders.isStarted(agent.agentId) ? subjects : SUBJECTS;
    failures.push(
      ...folders.write(agent.agentId, await gather(snapshot, agent, wanted, new Date(mark.time)), all),
    );
  }
  // Left where it was, the mark makes the next write try the same views again.
  if (failures.length === 0) folders.saveMark(mark);
  // A full comparison also finds faults in views that the mark has passed, so it is made unusable.
  else if (all && folders.lastMark()) folders.saveMark({ ...mark, origin: "" });
  return failures;
}

async function everything(snapshot: Snapshot): Promise<Map<string, Iterable<ViewSubject>>> {
  const agents = await findStates<Agent>(snapshot, { reader: EVERYTHING, types: ["agent"] });
  return new Map(agents.map(({ id }) => [id, SUBJECTS]));
}

/** By actor key, which for an agent is also the id of its record. */
async function changedSince(
  snapshot: Snapshot,
  last: ViewMark,
  now: ViewMark,
): Promise<Map<string, Iterable<ViewSubject>>> {
  const timed = {
    reader: EVERYTHING,
    types: WORK_TYPES,
    liveAt: Math.min(last.time, now.time),
    freeAt: Math.max(last.time, now.time),
  };
  const lapsed = (await findStates<AnyWork>(snapshot, timed)).map(
    (work) => recordTypeNamed(work.type).listing(work).facet,
  );
  const changed = new Map<string, Set<ViewSubject>>();
  for (const facet of [...(await snapshot.facetsChangedAfter(last.sequence)), ...lapsed]) {
    // Its name stands in many entries.
    if (facet.type === "project") return everything(snapshot);
    const subject = SUBJECTS.find((one) => one === facet.type);
    if (subject)
      for (const key of concerned(facet))
        changed.set(key, (changed.get(key) ?? new Set<ViewSubject>()).add(subject));
  }
  return changed;
}

function concerned({ type, kind, author = "", holders = [] }: Facet): readonly string[] {
  if (type === "memory") return STATEMENT_KINDS.some((one) => one === kind) ? [author] : [];
  return type === "todo" ? [author, ...holders] : holders;
}
