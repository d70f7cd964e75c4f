import type { Actor } from "../../core/actors.js";
import type { Change } from "../../core/events.js";
import type { RecordType } from "../../core/records.js";
import type { Placement, Visibility } from "../../core/visibility.js";
import type { AnyRecord } from "../../engine/find.js";
import type { Writer } from "../../engine/operation.js";
import type { ImportStep, Prepared } from "./prepare.js";
import type { Run } from "./run.js";

export interface Frame {
  readonly owner: Actor;
  readonly to?: Actor;
  readonly placement: Placement;
}

/** How one type of record is made from an entry, and led through its history. */
export interface Taker<State extends AnyRecord = AnyRecord, Of extends Change = Change> {
  readonly type: RecordType<State, Of>;
  place(visibility: Visibility, project: string | undefined, owner: Actor, to: Actor | undefined): Placement;
  create(run: Run, writer: Writer, record: Prepared, frame: Frame): Promise<State>;
  /** None if it is so already. A change comes with an actor where nobody else may make it. */
  steps(state: State, step: ImportStep, by: Actor): [change: Of, by?: Actor][];
}
