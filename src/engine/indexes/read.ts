import { hasCode } from "../../core/errors.js";
import type { Snapshot } from "../../store/port.js";
import type { CallStore } from "../call-store.js";
import { loadRecordTypes } from "../feature.js";
import type { Context } from "../operation.js";
import { RULES_VERSION } from "../rules-version.js";
import { hasReadableIndexes, upToDate } from "./under-way.js";

/** Reads with the indexes up to date, or where they cannot be written, with those that there are. */
export async function readCurrent<Result>(
  context: Context,
  work: (snapshot: Snapshot) => Promise<Result>,
  store: CallStore,
  onRebuild: () => void,
): Promise<Result> {
  const meetRebuild = (): Promise<void> => {
    onRebuild();
    return loadRecordTypes(context.features);
  };
  const first = await context.store.read(async (snapshot) => {
    const head = await snapshot.head();
    return head.rulesVersion === RULES_VERSION && head.indexed === head.sequence
      ? { result: await work(await upToDate(snapshot, head, meetRebuild)) }
      : { isReadable: await hasReadableIndexes(snapshot, head) };
  });
  if (!("isReadable" in first)) return first.result;

  await loadRecordTypes(context.features);
  const { fillIndexes } = await import("./steps.js");
  try {
    await fillIndexes(context);
  } catch (error) {
    // An event that cannot be understood stops writes. What came before it can still be read.
    if (!first.isReadable || !hasCode(error, "newer_format", "damaged", "storage", "disk_full", "busy")) {
      if (!(await store.turnToCopy(error, Infinity))) throw error;
      await fillIndexes(context);
    }
  }
  return context.store.read(async (snapshot) =>
    work(await upToDate(snapshot, await snapshot.head(), meetRebuild)),
  );
}
