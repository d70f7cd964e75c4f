import { isDeepStrictEqual } from "node:util";
import { isTeammate, LOCAL_HUMAN, localPrincipal } from "../../../core/actors.js";
import type { LogEvent } from "../../../core/events.js";
import { defined } from "../../../core/objects.js";
import { advance, type RecordState, type RecordType } from "../../../core/records.js";
import type { Recall } from "../../../core/usage.js";
import { canRead, covers, type Placement, WORKSPACE_AUDIENCE } from "../../../core/visibility.js";
import { recordTypeOf } from "../../../engine/record-types.js";
import { type Folded, foldEvents } from "../../../engine/replay.js";
import { asOf } from "../../keeps/index.js";
import type { MoveScope } from "./scope.js";

// Which of a home's records move, and what their events may tell when they do.

export type PlacedState = RecordState & { readonly placement?: Placement };

/** How the events of one record leave. */
export interface Passage {
  readonly type: string;
  /** The events from before it came to lie where it does, and how they read now. */
  readonly earlier?: { readonly ids: ReadonlySet<string>; readonly retell: (event: LogEvent) => LogEvent };
}

/** All that moves. */
export interface Cargo {
  readonly scope: MoveScope;
  readonly records: ReadonlyMap<string, Passage>;
  /** The names of its projects. An event that was written in another repository does not say where. */
  readonly repositories: ReadonlySet<string | undefined>;
}

const MOVER = localPrincipal(LOCAL_HUMAN);

/** The name that a shared keep knows the mover by means nothing to a server, and the reverse. */
export function belongsToPlace(record: string): boolean {
  return record.startsWith("person:") || isTeammate(record);
}

/** An agent that this leaves out still moves if a record that moves names it. */
export function isChosen({ type, state }: Folded, scope: MoveScope): boolean {
  // These two are about many projects, and are sifted event by event.
  if (type.name === "settings" || type.name === "usage") return true;
  const { audience, project } = type.listing(state).facet;
  // What a teammate has taken back from a shared keep is not the mover's to pass on.
  return canRead(MOVER, audience) && scope(type.name === "project" ? state.id : project);
}

export function passageOf(history: readonly LogEvent[], { type, state }: Folded, scope: MoveScope): Passage {
  return {
    type: type.name,
    earlier: (state as PlacedState).placement && earlierOf(type, history, state, scope),
  };
}

/** Nothing for an event that is only about what stays behind. */
export async function outgoing(
  { idempotency: _, ...stored }: LogEvent,
  { type, earlier }: Passage,
  { scope, records, repositories }: Cargo,
): Promise<LogEvent | undefined> {
  const moves = (record: string): boolean => records.has(record);
  const rules = recordTypeOf(stored.type);
  if (rules?.name !== type) return undefined;
  const reworded = earlier?.ids.has(stored.id) ? earlier.retell(stored) : stored;
  const event = repositories.has(reworded.source?.repository) ? reworded : withoutPlace(reworded);
  if (event.payload === null) return event;
  if (type === "settings") return scope((event.payload as { project?: string }).project) ? event : undefined;
  if (type === "usage") {
    const recalls = (event.payload as { recalls: Recall[] }).recalls
      .map((recall) => ({ ...recall, ids: recall.ids.filter(moves) }))
      .filter(({ ids }) => ids.length > 0);
    return recalls.length > 0 ? { ...event, payload: { recalls } } : undefined;
  }
  return rules.censored ? rules.censored(event, async (id) => moves(id)) : event;
}

/** Whoever reads a record reads its history. As for a shared keep, that must not show a private draft. */
function earlierOf(
  type: RecordType,
  history: readonly LogEvent[],
  last: PlacedState,
  scope: MoveScope,
): Passage["earlier"] {
  const own = history.filter((event) => recordTypeOf(event.type) === type);
  if (own.length === 1) return undefined;
  const states: (PlacedState | undefined)[] = [];
  for (const event of own) states.push(advance(type, states.at(-1), event));
  const isHidden = (state: PlacedState | undefined): boolean =>
    !state || !scope(state.placement?.project) || (isOpen(type, last) && !isOpen(type, state));
  const since = states.findLastIndex(isHidden) + 1;
  const then = states[since];
  if (since === 0 || !then) return undefined;

  const reword = (event: LogEvent): LogEvent => asOf(event, then);
  const replace = (event: LogEvent): LogEvent =>
    (event.payload as PlacedState | null)?.placement
      ? { ...event, payload: { ...(event.payload as object), placement: then.placement } }
      : event;
  const retold = foldEvents([...own.slice(0, since).map(reword), ...own.slice(since)], 0)?.state;
  // A todo's rewording asks its assignee anew, so hiding it could give a consent that was never given.
  const isSame = isDeepStrictEqual(JSON.parse(JSON.stringify(retold)), JSON.parse(JSON.stringify(last)));
  return { ids: new Set(own.slice(0, since).map(({ id }) => id)), retell: isSame ? reword : replace };
}

function isOpen(type: RecordType, state: RecordState): boolean {
  return covers(type.listing(state).facet.audience, WORKSPACE_AUDIENCE);
}

function withoutPlace({ source, ...event }: LogEvent): LogEvent {
  if (!source) return event;
  const { harness, session, persona } = source;
  return { ...event, source: defined({ harness, session, persona }) };
}
