import { sameActor } from "../../core/actors.js";
import type { Snapshot, Transaction } from "../../store/port.js";
import { type LedgerEntry, ledgerEntry, ledgerOf, saveEntry } from "./ledger.js";

// An import that was stopped and run again is one import. Each run has an entry of its own, so that two which
// overlap lose nothing of each other's, and a later one names the first.

/** All the runs of an import as one entry, with the id of the first. */
export interface WholeImport extends LedgerEntry {
  readonly runs: readonly number[];
}

/** By their last runs, the latest first. */
export async function importsOf(snapshot: Snapshot): Promise<WholeImport[]> {
  const imports = new Map<number, WholeImport>();
  for await (const run of ledgerOf(snapshot)) {
    const id = run.resumes ?? run.id;
    const later = imports.get(id);
    imports.set(
      id,
      later
        ? {
            ...later,
            imported: run.imported + later.imported,
            spans: [...run.spans, ...later.spans],
            files: [...run.files, ...later.files],
            switchedOn: [...run.switchedOn, ...later.switchedOn],
            runs: [run.id, ...later.runs],
          }
        : { ...run, id, runs: [run.id] },
    );
  }
  return [...imports.values()];
}

/** Those that this run may turn out to go on with. */
export function stoppedAmong(imports: readonly WholeImport[], { format, actor }: LedgerEntry): WholeImport[] {
  return imports.filter(
    (one) => one.isUnfinished && !one.undoneAt && one.format === format && sameActor(one.actor, actor),
  );
}

export async function changeRuns(
  transaction: Transaction,
  runs: readonly number[],
  change: Pick<LedgerEntry, "undoneAt" | "isUnfinished">,
): Promise<void> {
  for (const id of runs)
    await saveEntry(transaction, { ...(await ledgerEntry(transaction, id))!, ...change });
}
