import { RookeryError } from "../../../core/errors.js";
import { inLogOrder, type LogEvent } from "../../../core/events.js";
import { shortId } from "../../../core/ids.js";
import { quote } from "../../../core/text.js";
import type { Visibility } from "../../../core/visibility.js";
import type { Context } from "../../../engine/operation.js";
import { NO_CHANGE } from "../../../engine/record-types.js";
import { eventsAfter, type Folded, foldEvents } from "../../../engine/replay.js";
import type { Snapshot } from "../../../store/port.js";
import { agentRecordId } from "../../agents/index.js";
import { actorsIn } from "../../keeps/index.js";
import type { LoggedPage } from "../../pages/index.js";
import type { Project } from "../../projects/index.js";
import { type Refusal, readEvent } from "./admission.js";
import {
  belongsToPlace,
  type Cargo,
  isChosen,
  type Passage,
  type PlacedState,
  passageOf,
} from "./passage.js";
import { type Choice, scopeOf } from "./scope.js";

/** The records that would move. It comes from the log alone: the indexes know no earlier moment. */
export interface MoveSurvey extends Cargo {
  readonly projects: readonly Project[];
  readonly records: ReadonlyMap<string, SurveyedRecord>;
  /** Those that may belong to the choice, and cannot be read. */
  readonly unreadable: readonly Refusal[];
  readonly leftOut: number;
}

export interface SurveyedRecord extends Passage {
  readonly visibility?: Visibility;
  /** Of a page. */
  readonly name?: string;
}

interface Read {
  readonly history: LogEvent[];
  readonly folded?: Folded;
  readonly damage?: string;
}

/** Of the log as far as the sequence `last`. */
export async function survey(
  { scope: here, progress }: Context,
  snapshot: Snapshot,
  last: number,
  choice: Choice,
): Promise<MoveSurvey> {
  const ids = new Set<string>();
  for await (const { sequence, event } of eventsAfter(snapshot, 0)) {
    if (sequence > last) break;
    if (event.type !== NO_CHANGE && !belongsToPlace(String(event.record))) ids.add(String(event.record));
  }
  const projects: Project[] = [];
  for (const id of [...ids].filter((one) => one.startsWith("project:"))) {
    const state = (await read(snapshot, id, last)).folded?.state;
    if (state?.type === "project") projects.push(state as Project);
  }
  const scope = await scopeOf(choice, projects, () => here.checkout()?.marks());
  const without = new Set(choice.without?.map((typed) => recordNamed(typed, ids)));

  const records = new Map<string, SurveyedRecord>();
  const unreadable: Refusal[] = [];
  const namedAgents = new Set<string>();
  const isAgent = (id: string): boolean => id.startsWith(agentRecordId(""));
  let done = 0;
  // Agents come last, when it is known which of them are needed.
  for (const id of [...ids].toSorted((a, b) => Number(isAgent(a)) - Number(isAgent(b)))) {
    progress("Reading records", ++done, ids.size);
    if (without.has(id)) continue;
    const { history, folded, damage } = await read(snapshot, id, last);
    if (folded && !isChosen(folded, scope) && !namedAgents.has(id)) continue;
    if (damage !== undefined) unreadable.push({ record: id, reason: damage });
    else if (folded) {
      const { placement, name } = folded.state as PlacedState & Partial<Pick<LoggedPage, "name">>;
      records.set(id, {
        ...passageOf(history, folded, scope),
        visibility: placement?.visibility,
        name: folded.type.name === "page" ? name : undefined,
      });
      for (const { kind, id: agent } of folded.type.name === "usage" ? [] : history.flatMap(actorsIn))
        if (kind === "agent") namedAgents.add(agentRecordId(agent));
    }
  }
  const repositories = new Set(projects.filter(({ id }) => scope(id)).map(({ name }) => name));
  return { scope, projects, repositories, records, unreadable, leftOut: without.size };
}

async function read(snapshot: Snapshot, record: string, last: number): Promise<Read> {
  const stored = (await snapshot.eventsOf(record)).filter(({ sequence }) => sequence <= last);
  const events = stored.map(({ event }) => readEvent(event));
  const history = inLogOrder(events.filter((event) => typeof event !== "string"));
  return {
    history,
    folded: foldEvents(history, last),
    damage: events.find((one) => typeof one === "string"),
  };
}

function recordNamed(typed: string, ids: ReadonlySet<string>): string {
  if (ids.has(typed)) return typed;
  const wanted = typed.toUpperCase();
  const [id, ...others] = [...ids].filter((one) => one === wanted || shortId(one) === wanted);
  if (id !== undefined && others.length === 0) return id;
  throw new RookeryError(
    id === undefined ? "not_found" : "ambiguous",
    `${id === undefined ? "No" : "More than one"} record has the id ${quote(typed)}.`,
    "Give --without the whole id, as the preview shows it.",
  );
}
