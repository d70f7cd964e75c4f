import { oversees } from "../../../core/actors.js";
import { invalidField } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { sameJson } from "../../../core/objects.js";
import { quote } from "../../../core/text.js";
import { toIso } from "../../../core/time.js";
import { sameHolder } from "../../../core/worker.js";
import {
  asFlag,
  duration,
  flag,
  idempotencyKey,
  list,
  nonBlankText,
  phrase,
  required,
} from "../../../engine/fields.js";
import { findOfType } from "../../../engine/find.js";
import { type Context, operation } from "../../../engine/operation.js";
import type { Snapshot } from "../../../store/port.js";
import { projectsInScope, requireCheckout } from "../../projects/index.js";
import { callerOf } from "../caller.js";
import { outcomeOfWork, type WorkOutcome, writeNew } from "../change.js";
import { readDuration } from "../duration.js";
import { countPaths, requireReservable } from "./globs.js";
import { liveReservations, pathToReserve, projectIds } from "./list.js";
import { holderOf, type Reservation } from "./reservation.js";
import { decideFree, pathsToFree, requireFree, reservationType } from "./rules.js";

export const reserve = operation({
  summary: "Tell other agents that you are working on some files. Reserving them again extends it",
  fields: {
    paths: required(list("Files, folders or globs such as src/db/**", "list")),
    reason: required(nonBlankText("What you are doing there", LIMITS.labelBytes)),
    for: duration("How long: 1h unless given"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<WorkOutcome> {
    const { principal, now } = context;
    requireCheckout(context);
    const paths = readPaths(context, input.paths);
    if (paths.length === 0) throw invalidField("paths", "is empty", "Name a file, a folder or a glob.");
    paths.forEach(requireReservable);
    const { usual, most } = LIMITS.reservationMs;
    const ms = input.for === undefined ? usual : readDuration(input.for, "for", most);
    const terms = { title: input.reason.trim(), until: toIso(now.getTime() + ms) };
    const caller = callerOf(context);
    const known = await context.read((snapshot) => projectIds(context, snapshot));

    return writeNew(context, {}, async (writer, place) => {
      // Everyone must be able to see why a path is taken.
      const placement = await place(undefined, "workspace");
      const live = await liveReservations(context, writer.transaction, [...known, placement.project!]);
      requireFree(paths, live, caller);
      const same = live.find(
        (held) => sameHolder(holderOf(held), caller.holder) && sameJson(held.paths, paths),
      );
      if (same) {
        // Only a length that was asked for may end it sooner.
        const until = input.for === undefined && same.until! > terms.until ? same.until! : terms.until;
        const change = { type: "reservation.extended", payload: { ...terms, until } } as const;
        return outcomeOfWork(await writer.commit(reservationType, same, [change]), now);
      }
      requireRoom(live, paths);
      const payload = { ...terms, paths, worker: caller.holder.worker, placement, person: principal.person };
      return outcomeOfWork(
        await writer.commit(reservationType, writer.newId(), [{ type: "reservation.made", payload }]),
        now,
      );
    });
  },
});

export interface Released extends WorkOutcome {
  /** Those that were freed. */
  readonly paths: readonly string[];
}

export const release = operation({
  summary: "End your reservations in this project, or some of their paths",
  fields: {
    paths: list("Only the reserved paths that these equal or cover: everything unless given", "list"),
    id: asFlag(phrase("Only this reservation. A human can end anyone's this way"), { placeholder: "ID" }),
    force: flag("Also what your other conversations hold; for a human, what anyone holds"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, { id, force, ...input }): Promise<{ released: Released[] }> {
    if (id === undefined) requireCheckout(context);
    const wanted = readPaths(context, input.paths ?? []);
    const caller = callerOf(context);
    // "Everything" is also what a conversation holds in a project that it has moved on from.
    const projects = await context.read(async (snapshot) =>
      wanted.length === 0 && !force
        ? (await projectsInScope(context, snapshot))!.filter((project) => project !== null)
        : projectIds(context, snapshot),
    );
    const isOwn = (held: Reservation): boolean =>
      (force && oversees(caller.by, held.owner)) ||
      sameHolder(holderOf(held), force ? { ...caller.holder, worker: {} } : caller.holder);

    const outcomes = await context.write(async (writer) => {
      const chosen =
        id === undefined
          ? (await liveReservations(context, writer.transaction, projects)).filter(isOwn)
          : [await findOfType(context, writer.transaction, "reservation", id)];
      const freed = pathsToFree(
        wanted,
        chosen.flatMap(({ paths = [] }) => paths),
      );
      const released = [];
      for (const held of chosen) {
        const paths = held.paths?.filter((path) => freed.has(path)) ?? [];
        if (paths.length === 0) continue;
        const changes = decideFree(held, caller, paths, force);
        released.push(outcomeOfWork(await writer.commit(reservationType, held, changes), context.now));
      }
      return { released };
    });
    return context.read(async (snapshot) => {
      const released = [];
      for (const outcome of outcomes.released)
        released.push({ ...outcome, paths: await freedBy(snapshot, outcome) });
      return { released };
    });
  },
});

function readPaths(context: Context, given: readonly string[]): string[] {
  const paths = given.map((typed) => {
    const path = pathToReserve(context, typed);
    if (path !== undefined) return path;
    throw invalidField(
      "paths",
      `holds ${quote(typed)}, which is outside the project`,
      "Name paths inside it.",
    );
  });
  return [...new Set(paths)].toSorted();
}

function requireRoom(live: readonly Reservation[], paths: readonly string[]): void {
  const most = LIMITS.reservations.paths;
  if (countPaths([...live.flatMap((held) => held.paths ?? []), ...paths]) <= most) return;
  throw invalidField(
    "paths",
    `would take this project past ${most} reserved paths`,
    "Release some, or reserve their folder.",
  );
}

/** From the event, since the receipt that answers a retry holds no stored text. */
async function freedBy(snapshot: Snapshot, { id, version }: WorkOutcome): Promise<readonly string[]> {
  const found = (await snapshot.eventsOf(id)).findLast(
    ({ event }) => event.type === "reservation.released" && Number(event.version) <= version,
  );
  return (found?.event.payload as Pick<Reservation, "paths"> | null | undefined)?.paths ?? [];
}
