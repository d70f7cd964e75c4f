import * as z from "zod/mini";
import { actorKey, actorName, oversees, sameActor } from "../../../core/actors.js";
import { RookeryError } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import type { ChangeOf } from "../../../core/records.js";
import { storedTime } from "../../../core/schemas.js";
import { clip, oneLine, quote } from "../../../core/text.js";
import { shortTime } from "../../../core/time.js";
import { holderName, sameHolder } from "../../../core/worker.js";
import type { Caller } from "../todos/claims.js";
import { onlyFor } from "../work.js";
import { OPENING, storedWorker, workType } from "../work-type.js";
import { coversPath, overlapWith } from "./globs.js";
import { holderOf, type Reservation } from "./reservation.js";

const paths = z.readonly(z.array(z.string()));

const PAYLOADS = {
  "reservation.made": z.strictObject({ ...OPENING, paths, until: storedTime, worker: storedWorker }),
  "reservation.extended": z.strictObject({ title: z.string(), until: storedTime }),
  /** Of some of its paths, or all. */
  "reservation.released": z.strictObject({ paths }),
};

export type ReservationChange = ChangeOf<typeof PAYLOADS>;

export const reservationType = workType<Reservation, ReservationChange>({
  name: "reservation",
  payloads: PAYLOADS,
  createdBy: "reservation.made",
  firstStatus: () => "active",
  step(reservation, { type, payload }) {
    if (reservation.status !== "active" || type === "reservation.made") return undefined;
    if (type === "reservation.extended") return { ...reservation, ...payload };
    const left = reservation.paths?.filter((path) => !payload.paths.includes(path));
    return left?.length ? { ...reservation, paths: left } : { ...reservation, status: "released" };
  },
  filing: ({ owner, status, until = "" }) => ({
    holders: [actorKey(owner)],
    until: status === "active" ? Date.parse(until) : undefined,
  }),
});

const MOST_NAMED = 10;

/** `live` are the project's reservations that have not ended. */
export function requireFree(
  wanted: readonly string[],
  live: readonly Reservation[],
  { holder }: Caller,
): void {
  const overlapping = overlapWith(wanted);
  const conflicts = live
    .filter((other) => !sameHolder(holderOf(other), holder))
    .map((other) => ({ other, paths: overlapping(other.paths ?? []) }))
    .filter((conflict) => conflict.paths.length > 0);
  if (conflicts.length === 0) return;
  const byHolder = new Map<string, string[]>();
  for (const { other, paths: held } of conflicts) {
    const name = holderName(holderOf(other), holder);
    const what = `${clip(oneLine(held.join(", ")), 200)} until ${shortTime(other.until ?? "")} for ${quote(other.title)}`;
    byHolder.set(name, [...(byHolder.get(name) ?? []), what].slice(0, MOST_NAMED));
  }
  const sentences = [...byHolder].map(([name, held]) => `${name} holds ${held.join(", and ")}`);
  throw new RookeryError(
    "already_reserved",
    `Nothing was reserved: ${sentences.slice(0, MOST_NAMED).join("; ")}.`,
    "Work on other files, wait, or ask the holder with a memo.",
    {
      details: {
        conflicts: conflicts.slice(0, MOST_NAMED).map(({ other, paths: held }) => ({
          id: other.id,
          holder: other.owner,
          paths: held,
          until: other.until,
        })),
      },
    },
  );
}

/** A held path is freed whole or not at all. */
export function pathsToFree(wanted: readonly string[], held: readonly string[]): Set<string> {
  if (wanted.length === 0) return new Set(held);
  const near = overlapWith(wanted)(held);
  if (near.length === 0) {
    throw new RookeryError(
      "not_found",
      `You hold no reservation on ${quote(wanted.join(", "))}.`,
      "`rookery reservations` shows who holds what, and --id names one.",
    );
  }
  return new Set(
    wanted.flatMap((path) => {
      const touched = overlapWith([path])(near);
      const covered = touched.filter((one) => coversPath(path, one));
      if (covered.length > 0 || touched.length === 0) return covered;
      throw new RookeryError(
        "wrong_state",
        `Nothing was released: ${quote(path)} is only a part of the reserved ${quote(touched[0]!)}.`,
        "Release that, and reserve anew what you still need.",
      );
    }),
  );
}

export function decideFree(
  reservation: Reservation,
  { by, holder }: Caller,
  freed: readonly string[],
  force = false,
): ReservationChange[] {
  const overseen = oversees(by, reservation.owner);
  if (!overseen && !sameActor(reservation.owner, by.actor))
    throw onlyFor(reservation, actorName(reservation.owner), "release");
  if (reservation.status !== "active") return [];
  if (!overseen && !force && !sameHolder(holderOf(reservation), holder)) {
    throw new RookeryError(
      "already_reserved",
      `The reservation ${shortId(reservation.id)} is held by ${holderName(holderOf(reservation), holder)}.`,
      "If that one has ended, release it with --force.",
    );
  }
  return [{ type: "reservation.released", payload: { paths: freed } }];
}
