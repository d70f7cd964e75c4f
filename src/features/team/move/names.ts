import { personMark } from "../../../core/actors.js";
import type { LogEvent } from "../../../core/events.js";
import { isActorId, plainId } from "../../agents/index.js";
import { renamed } from "../../keeps/index.js";

// All that a member moves in gets that member's name, so a move can speak for nobody else. That goes for a
// teammate from a shared keep too: `claude@bob-7k2m9x` becomes `claude+bob-7k2m9x@ann`. No token is ever
// made for an id with a +, and no later member can come by it.

/** Short enough for an entry of any store's index. */
const LONGEST_ID = 300;

export function idInWorkspace(id: string, member: string): string {
  return `${id.replace("@", "+")}@${member}`;
}

/** Other members' actors keep their names. */
export function idAtHome(id: string, member: string): string {
  return personMark({ id }) === member ? plainId(id).replace(/\+(?=[^+]*$)/, "@") : id;
}

export function isMovedBy(id: string, member: string): boolean {
  const plain = plainId(id);
  return id === `${plain}@${member}` && id.length <= LONGEST_ID && plain.split("+").every(isActorId);
}

export function inWorkspace(event: LogEvent, member: string): LogEvent {
  return renamed(event, (id) => idInWorkspace(id, member));
}

export function atHome(event: LogEvent, member: string): LogEvent {
  return renamed(event, (id) => idAtHome(id, member));
}
