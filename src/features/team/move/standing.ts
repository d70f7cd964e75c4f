import { RookeryError } from "../../../core/errors.js";
import { NO_CHANGE, recordTypeOf } from "../../../engine/record-types.js";
import type { Snapshot } from "../../../store/port.js";

/** A move that was committed. */
export interface Moved {
  /** Of its manifest. */
  readonly checksum: string;
  readonly events: number;
  readonly records: number;
  readonly at: string;
}

/** Whether a workspace can take a member's move. */
export interface Standing {
  readonly empty: boolean;
  /** Only that member's own. */
  readonly moved?: Moved;
}

/** The store's setting that holds the move, so that it commits with the events. */
export const MOVE_SETTING = "move";

export async function isEmpty(snapshot: Snapshot): Promise<boolean> {
  return (await snapshot.eventTypes()).every(
    ({ type }) => type === NO_CHANGE || ["person", "agent"].includes(recordTypeOf(type)?.name ?? ""),
  );
}

export async function standingOf(snapshot: Snapshot, member: string): Promise<Standing> {
  const empty = await isEmpty(snapshot);
  const last = (await snapshot.setting(MOVE_SETTING)) as { member: string; moved: Moved } | undefined;
  return last?.member === member ? { empty, moved: last.moved } : { empty };
}

/** It tells nothing of what others have stored. */
export function notEmpty({ moved }: Standing): RookeryError {
  return new RookeryError(
    "wrong_state",
    `The workspace is not empty${moved ? `: you moved another snapshot into it at ${moved.at}` : ""}.`,
    "Nothing was moved. Name a new workspace, which `rookery token create --workspace NAME` makes beside the server.",
  );
}
