import { erasedIds } from "../../engine/erased.js";
import { Merger } from "../../engine/merge-events.js";
import type { Context } from "../../engine/operation.js";
import type { Keep } from "./git/keep.js";
import { type Ledger, saveLedger } from "./git/ledger.js";
import { blankSegments } from "./git/segments.js";
import { type News, newsSince } from "./news.js";
import { type Consent, type Outbox, outboxOf } from "./outbox.js";
import { type Outgoing, outgoing, writeOut } from "./publish.js";
import { pull } from "./pull.js";
import { type Race, racesIn } from "./races.js";

// The log's side of a sync: from the keep's segments into the log, and back.

export interface TakenIn extends News {
  readonly ledger: Ledger;
  readonly added: number;
  readonly races: Race[];
}

export interface GivenOut {
  readonly sent: number;
  /** A purge that came by another keep took text out of this one's segments. */
  readonly blanked: boolean;
}

export async function takeIn(context: Context, keep: Keep): Promise<TakenIn> {
  const merger = new Merger(context);
  const { sequence: before } = await context.read((snapshot) => snapshot.head());
  const ledger = await pull(context, keep, merger).finally(() => merger.finish());
  await settle(context, keep, ledger, merger.purged);
  if (merger.added === 0) return { ledger, added: 0, races: [], arrived: [], retired: [] };
  return context.read(async (snapshot) => ({
    ledger,
    added: merger.added,
    races: await racesIn(context, snapshot, merger, ledger.pushed, before),
    ...(await newsSince(context, snapshot, before)),
  }));
}

/** Adds to the segments what they lack. In a shared keep, `approve` sees all of it first. */
export async function giveOut(
  context: Context,
  keep: Keep,
  ledger: Ledger,
  agrees: Consent["agrees"],
  approve: (events: readonly Outgoing[], outbox: Outbox) => Promise<void>,
): Promise<GivenOut> {
  // As a writer, which is when a copied home takes an origin of its own.
  const { origin, sequence: last } = await context.store.write((transaction) => transaction.head());
  const passed = new Set(keep.passed);
  const outbox = await outboxOf(context, keep, ledger, { passed, agrees });
  const pages = outgoing(context, keep, ledger, last, outbox);
  const planned: Outgoing[][] = [];
  if (outbox) {
    for await (const page of pages) planned.push(page);
    await approve(planned.flat(), outbox);
    ledger.undecided = [...outbox.undecided];
    if (passed.size > 0) keep.passed = [...passed];
  }
  const purged = new Set<string>();
  const count = await writeOut(keep, origin, ledger, outbox ? planned : pages, purged);
  ledger.considered = last;
  return { sent: count, blanked: await settle(context, keep, ledger, purged) };
}

/** Blanks first: once the ledger is saved, those lines are not looked at again. */
async function settle(
  context: Context,
  keep: Keep,
  ledger: Ledger,
  purged: ReadonlySet<string>,
): Promise<boolean> {
  const blanked = blankSegments(keep.folder, await context.read((snapshot) => erasedIds(snapshot, purged)));
  ledger.anchor = await context.read(async (snapshot) => {
    const [last] = await snapshot.events((await snapshot.head()).sequence - 1, 1);
    return last && { sequence: last.sequence, id: String(last.event.id) };
  });
  saveLedger(keep.folder, ledger);
  return blanked;
}
