import { memberPrincipal } from "../../../core/actors.js";
import { CLOCK_START, tick } from "../../../core/clock.js";
import { hasCode } from "../../../core/errors.js";
import type { LogEvent } from "../../../core/events.js";
import { ULID } from "../../../core/ids.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import type { Recall } from "../../../core/usage.js";
import type { Placement } from "../../../core/visibility.js";
import { parseEvent, recordTypeOf } from "../../../engine/record-types.js";
import { agentRecordId, isActorId, plainId, profileRecordId } from "../../agents/index.js";
import { actorsIn, isRecordOf } from "../../keeps/index.js";
import { isPageName } from "../../pages/index.js";
import { settingsRecordId } from "../../projects/index.js";
import { secretsAmong } from "../screen.js";
import { isMovedBy } from "./names.js";

// What a server takes in a move. It trusts nothing in a batch, and a preview runs this same code.

/** Who moves, and the server's time. */
export interface Terms {
  readonly member: string;
  readonly now: Date;
}

export interface Refusal {
  readonly record: string;
  readonly reason: string;
}

export interface Secret {
  readonly record: string;
  readonly version: number;
  readonly code: string;
}

interface Payload {
  readonly agentId?: string;
  readonly person?: string;
  readonly project?: string;
  readonly name?: string;
  readonly placement?: Placement;
  readonly leaseMs?: number;
  readonly recalls?: readonly Recall[];
}

const PROJECT = /^project:[0-9a-f]{20}$/;
const PAGE = /^page:[0-9a-f]{20}$/;
/** Later writes count on from a version, and must still give numbers that the log can hold. */
const HIGHEST_COUNT = 1e9;

/** Judges the lines of one move, in their order. */
export class Admission {
  readonly #terms: Terms;
  readonly #types = new Map<string, string>();
  readonly #blanked = new Set<string>();
  readonly #purged = new Set<string>();

  constructor(terms: Terms) {
    this.#terms = terms;
  }

  get records(): number {
    return this.#types.size;
  }

  /** The event, or why it is refused. */
  admit(line: string): LogEvent | string {
    if (Buffer.byteLength(line) > LIMITS.move.eventBytes)
      return `it has an event of over ${describeBytes(LIMITS.move.eventBytes)}`;
    const event = readEvent(parsedOrText(line));
    if (typeof event === "string") return event;
    const type = recordTypeOf(event.type);
    if (!type || event.idempotency) return "it holds a receipt, and those stay at home";
    const fault = faultIn(event, type.name, this.#terms);
    if (fault) return fault;

    if ((this.#types.get(event.record) ?? type.name) !== type.name) return "its events are of two types";
    this.#types.set(event.record, type.name);
    if (event.payload === null) this.#blanked.add(event.record);
    else if (event.type === type.purgedBy) this.#purged.add(event.record);
    return event;
  }

  /** What shows only after the last line. */
  finish(): Refusal[] {
    return [...this.#blanked]
      .filter((record) => !this.#purged.has(record))
      .map((record) => ({ record, reason: "it has a blank event, and was never purged" }));
  }
}

/** The event, or what is wrong with its form. */
export function readEvent(value: unknown): LogEvent | string {
  try {
    return parseEvent(value, "one place");
  } catch (error) {
    if (hasCode(error, "newer_format")) return "it has an event from a newer Rookery";
    if (!hasCode(error, "damaged")) throw error;
    return `it has a malformed event:${error.problem.slice(error.problem.indexOf(":") + 1, -1)}`;
  }
}

export async function secretsIn(events: readonly LogEvent[], allowed: readonly string[]): Promise<Secret[]> {
  return (await secretsAmong(events, allowed)).map(({ index, code }) => {
    const { record, version } = events[index]!;
    return { record, version, code };
  });
}

function parsedOrText(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return line;
  }
}

function faultIn(event: LogEvent, type: string, { member, now }: Terms): string | undefined {
  const payload = (event.payload ?? {}) as Payload;
  const { placement, project = placement?.project, leaseMs = 1, recalls = [] } = payload;
  const latest = now.getTime() + LIMITS.move.aheadMs;
  if (!actorsIn(event).every(({ id }) => isMovedBy(id, member)))
    return `it names an actor that is not ${member}'s`;
  if (!hasFittingId(event, type, member)) return "its id does not fit what it holds";
  if (project !== undefined && !PROJECT.test(project)) return "its project has no valid id";
  if (event.clock > tick(CLOCK_START, latest) || Date.parse(event.time) > latest)
    return "it was written by a clock that is over a day ahead of the server's";
  if (Math.max(event.version, event.counter) > HIGHEST_COUNT) return "its version or counter is too high";
  if (leaseMs < 1 || leaseMs > LIMITS.leaseMs.most) return "its lease has a length that none can have";
  if (!recalls.every(({ at, ids }) => at >= 0 && at <= latest && ids.every((id) => ULID.test(id))))
    return "it counts a recall that cannot have happened";
  return undefined;
}

/** Most ids that are no ULIDs can be foreseen, so one could otherwise take what will be another's. */
function hasFittingId({ record, payload }: LogEvent, type: string, member: string): boolean {
  const { person } = memberPrincipal(member);
  const said = (payload ?? {}) as Payload;
  switch (type) {
    case "person":
      return false;
    case "agent": {
      const id = said.agentId ?? record.slice(agentRecordId("").length);
      return record === agentRecordId(id) && isActorId(plainId(id)) && (said.person ?? person) === person;
    }
    case "profile":
      return (payload === null || said.person === person) && record === profileRecordId(person!);
    case "settings":
      return said.person === person && record === settingsRecordId(person!);
    case "project":
      return PROJECT.test(record);
    case "page":
      if (payload === null) return PAGE.test(record);
      return isPageName(said.name!) && isRecordOf(record, said.project!, said.name!);
    default:
      return ULID.test(record);
  }
}
