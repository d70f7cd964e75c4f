import { RookeryError } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import { indexesAgree } from "../../engine/indexes/agree.js";
import { AT_FULL_PACE, finishRebuild } from "../../engine/indexes/steps.js";
import { rebuildUnderWay } from "../../engine/indexes/under-way.js";
import { type Context, operation, requireOverseer } from "../../engine/operation.js";
import { startRebuild } from "../../engine/replay.js";
import { RULES_VERSION } from "../../engine/rules-version.js";
import { type Warned, warned } from "../../engine/warnings.js";
import { describeFailures, refreshViews } from "../views/index.js";

export const rebuild = operation({
  summary: "Make every index and view anew from the log. Others go on reading and writing",
  fields: {},
  readOnly: false,
  served: true,
  takesLong: true,
  forRepair: true,
  async run(context): Promise<{ ok: true; events?: number; records?: number } & Warned> {
    const { store, principal } = context;
    if (principal.actor.kind === "system") {
      throw new RookeryError("forbidden", "A system actor cannot rebuild the indexes.", "Do it as a human.");
    }
    requireOverseer(context, undefined, "rebuild the indexes");
    if (!(await rebuildInUse(context))) {
      await store.write((transaction) => startRebuild(transaction, "empty"));
      await finishRebuild(context, AT_FULL_PACE);
    }
    // The totals would tell an agent how much is hidden from it.
    const totals =
      principal.admin &&
      (await store.read(async (snapshot) => ({
        events: (await snapshot.head()).sequence,
        records: (await snapshot.census()).records,
      })));
    const failures = describeFailures(principal, await refreshViews(context, true));
    return defined({ ok: true as const, ...totals, ...warned(failures) });
  },
});

/** Takes up one that is under way. Gives false if the indexes are too far gone to be mended where they are. */
async function rebuildInUse(context: Context): Promise<boolean> {
  const { store, progress } = context;
  try {
    const isInUse = await store.write(async (transaction) => {
      const isOwn = (await transaction.head()).rulesVersion === RULES_VERSION;
      if (!isOwn || !(await rebuildUnderWay(transaction))) await startRebuild(transaction);
      return (await rebuildUnderWay(transaction))?.after !== undefined;
    });
    await finishRebuild(context, AT_FULL_PACE);
    if (!isInUse) return true;
    await store.write((transaction) => transaction.relinkVectors());
    return await store.read((snapshot) => indexesAgree(snapshot, progress));
  } catch (error) {
    // What is no error of ours comes from an index that holds nonsense.
    if (error instanceof RookeryError && error.details.lacks !== "indexes") throw error;
    return false;
  }
}
