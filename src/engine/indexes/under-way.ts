import type { LogHead, Snapshot, Transaction } from "../../store/port.js";
import { RULES_VERSION } from "../rules-version.js";

/** A rebuild of the indexes that is under way. It is kept with the store, so any process can take it further. */
export interface Rebuild {
  /**
   * The indexes stay in use, and the records whose last event comes after this sequence are yet to be filed
   * anew. Absent: they were emptied, and the head's `indexed` says how far they have got.
   */
  readonly after?: number;
  /** When a process that means to finish it last took a step. */
  readonly attendedAt?: number;
}

const SETTING = "rebuild";

export async function rebuildUnderWay(snapshot: Snapshot): Promise<Rebuild | undefined> {
  return ((await snapshot.setting(SETTING)) as Rebuild | null) ?? undefined;
}

export function noteRebuild(transaction: Transaction, rebuild: Rebuild | undefined): Promise<void> {
  return transaction.putSetting(SETTING, rebuild ?? null);
}

export function isEmptied(rebuild: Rebuild | undefined): boolean {
  return rebuild !== undefined && rebuild.after === undefined;
}

export async function hasReadableIndexes(snapshot: Snapshot, { rulesVersion }: LogHead): Promise<boolean> {
  return rulesVersion > 0 && rulesVersion <= RULES_VERSION && !isEmptied(await rebuildUnderWay(snapshot));
}

/** The snapshot as rules should see it: where a rebuild is under way, with no state that older rules made. */
export async function upToDate<Of extends Snapshot>(
  snapshot: Of,
  { rulesVersion }: LogHead,
  onRebuild?: () => Promise<void>,
): Promise<Of> {
  const after = rulesVersion < RULES_VERSION ? 0 : (await rebuildUnderWay(snapshot))?.after;
  if (after === undefined) return snapshot;
  await onRebuild?.();
  return (await import("./refolded.js")).refolded(snapshot, after);
}
