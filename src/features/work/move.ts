import { RookeryError } from "../../core/errors.js";
import type { Visibility } from "../../core/visibility.js";
import type { Context, Writer } from "../../engine/operation.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import type { AnyWork } from "./any-work.js";
import { outcomeOfWork, type WorkOutcome } from "./change.js";
import { requireWorkVersion } from "./todos/decide.js";
import { decideMove, nameOf } from "./work.js";

export interface Relocation {
  readonly expectVersion: number;
  readonly visibility: Visibility | undefined;
  readonly project: string | undefined;
  /** The names of the other fields that the revision gave. */
  readonly others: readonly string[];
}

/** What `revise` does to a todo, memo or kudos. */
export async function moveWork(
  context: Context,
  writer: Writer,
  work: AnyWork,
  asked: Relocation,
): Promise<WorkOutcome> {
  if (work.type === "reservation" || asked.others.length > 0) {
    const nextStep = {
      todo: "`rookery todo update` changes the rest.",
      memo: "Send a reply to correct it.",
      kudos: "Revoke them and give them anew.",
      council: "`rookery council add` adds to it.",
      reservation: "Release it and reserve anew.",
    }[work.type];
    const problem =
      work.type === "reservation"
        ? `The ${nameOf(work)} cannot be revised.`
        : `Of ${nameOf(work)}, revise changes only the visibility and the project, not "${asked.others[0]}".`;
    throw new RookeryError("invalid_input", problem, nextStep);
  }
  const changes = decideMove(work, asked.visibility, asked.project, context.principal);
  requireWorkVersion(work, asked.expectVersion);
  return outcomeOfWork(await writer.commit(recordTypeNamed<AnyWork>(work.type), work, changes), context.now);
}
