import type { Change } from "../../core/events.js";
import { defined } from "../../core/objects.js";
import type { RecordState } from "../../core/records.js";

/** The parts of a state that are put back one by one. A name with a space is one of a group, as in `link ID`. */
export type Aspects = Record<string, unknown>;

export interface Reverser<State extends RecordState = RecordState> {
  aspects(state: State): Aspects;
  /** From a state to the wanted aspects, of which those named differ from its own. */
  changes(state: State, wanted: Aspects, differing: readonly string[]): Change[];
}

export function grouped(group: string, members: readonly (readonly [string, unknown])[]): Aspects {
  return Object.fromEntries(members.map(([name, value]) => [`${group} ${name}`, value]));
}

export function membersOf(group: string, wanted: Aspects, names: readonly string[]): [string, unknown][] {
  return names
    .filter((name) => name.startsWith(`${group} `))
    .map((name) => [name.slice(group.length + 1), wanted[name]]);
}

export function editOf(
  wanted: Aspects,
  differing: readonly string[],
): { set: Aspects; clear: string[] } | undefined {
  const fields = membersOf("field", wanted, differing);
  if (fields.length === 0) return undefined;
  return {
    set: defined(Object.fromEntries(fields)),
    clear: fields.filter(([, value]) => value === undefined).map(([name]) => name),
  };
}

export function when(condition: unknown, type: string, payload: object = {}): Change[] {
  return condition ? [{ type, payload }] : [];
}

export function withdrawal(
  { type }: RecordState,
  { withdrawn }: Aspects,
  differing: readonly string[],
): Change[] {
  return when(differing.includes("withdrawn"), `${type}.${withdrawn ? "withdrawn" : "reinstated"}`);
}

export function move({ type }: RecordState, { placement }: Aspects, differing: readonly string[]): Change[] {
  return when(differing.includes("placement"), `${type}.moved`, { placement });
}
