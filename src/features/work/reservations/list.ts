import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import { fitPage } from "../../../core/paging.js";
import { elsewhereOf, sameHolder } from "../../../core/worker.js";
import { flag, limit, list } from "../../../engine/fields.js";
import { findStates } from "../../../engine/find.js";
import { type Context, operation } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import { projectsHere } from "../../projects/index.js";
import { callerOf } from "../caller.js";
import { summariseWork } from "../present.js";
import type { WorkSummary } from "../summary.js";
import { overlapWith, reservedPath } from "./globs.js";
import { holderOf, type Reservation } from "./reservation.js";

export interface Reserved extends WorkSummary {
  /** This conversation or worktree holds it. */
  readonly mine: boolean;
}

export const reservations = operation({
  summary: "List who has reserved what in this project",
  fields: {
    paths: list("Only what overlaps these paths or globs", "list"),
    others: flag("Leave out your own"),
    limit: limit(LIMITS.inbox),
  },
  readOnly: true,
  served: true,
  statesOnly: true,
  run: (context, input): Promise<{ items: Reserved[]; omitted: number }> =>
    context.read(async (snapshot) => {
      const live = await liveReservations(context, snapshot, await projectIds(context, snapshot));
      if (live.length === 0) return { items: [], omitted: 0 };
      const { holder } = callerOf(context);
      const overlapping = input.paths?.length
        ? overlapWith(input.paths.flatMap((typed) => pathToReserve(context, typed) ?? []))
        : undefined;
      const found: Reserved[] = [];
      for (const reservation of live) {
        const mine = sameHolder(holderOf(reservation), holder);
        const { paths: all = [] } = reservation;
        const paths = overlapping?.(all) ?? all;
        if (paths.length > 0 && !(mine && input.others))
          found.push(
            defined({
              ...(await summariseWork(snapshot, { ...reservation, paths }, context.now)),
              mine,
              elsewhere: elsewhereOf(holderOf(reservation), holder),
            }),
          );
      }
      const items = fitPage(found, input.limit ?? LIMITS.inbox.usual);
      return { items, omitted: found.length - items.length };
    }),
});

export async function projectIds(context: Context, snapshot: Snapshot): Promise<string[]> {
  return (await projectsHere(context, snapshot)).map(({ id }) => id);
}

export function liveReservations(
  { principal, now }: Context,
  snapshot: Snapshot,
  projects: readonly string[],
): Promise<Reservation[]> {
  return findStates<Reservation>(snapshot, {
    reader: principal,
    types: ["reservation"],
    projects,
    liveAt: now.getTime(),
  });
}

/** Nothing for a path outside the project. */
export function pathToReserve({ scope }: Context, typed: string): string | undefined {
  const found = scope.inProject(typed);
  return found && reservedPath(typed, found);
}
