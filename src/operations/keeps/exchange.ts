import type { Keep } from "../../sync/keep.js";
import { type Ledger, saveLedger } from "../../sync/ledger.js";
import { blankSegments } from "../../sync/segments.js";
import { Merger } from "../merge-events.js";
import type { Context } from "../operation.js";
import { type Outgoing, outgoing, writeOut } from "./publish.js";
import { pull } from "./pull.js";
import { type Race, racesIn } from "./races.js";
import { type Team, teamOf } from "./team.js";

// The log's side of a sync: from the keep's segments into the log, and back.

export interface TakenIn {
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
  const races =
    merger.added > 0
      ? await context.read((snapshot) => racesIn(context, snapshot, merger, ledger.pushed, before))
      : [];
  return { ledger, added: merger.added, races };
}

/** Adds to the segments what they lack. `approve` sees all of them first, in a shared keep. */
export async function giveOut(
  context: Context,
  keep: Keep,
  ledger: Ledger,
  approve: (events: readonly Outgoing[], team: Team) => Promise<void>,
): Promise<GivenOut> {
  // As a writer, which is when a copied home takes an origin of its own.
  const { origin, sequence: last } = await context.store.write((transaction) => transaction.head());
  const team =
    keep.audience === "shared" ? await context.read((snapshot) => teamOf(snapshot, keep)) : undefined;
  const pages = outgoing(context, keep, ledger, last, team);
  const planned: Outgoing[][] = [];
  if (team) {
    for await (const page of pages) planned.push(page);
    await approve(planned.flat(), team);
  }
  const purged = new Set<string>();
  const count = await writeOut(keep, origin, ledger, team ? planned : pages, purged);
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
  const blanked = blankSegments(keep.folder, purged);
  ledger.anchor = await context.read(async (snapshot) => {
    const [last] = await snapshot.events((await snapshot.head()).sequence - 1, 1);
    return last && { sequence: last.sequence, id: String(last.event.id) };
  });
  saveLedger(keep.folder, ledger);
  return blanked;
}
