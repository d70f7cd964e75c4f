import { asRookeryError, hasCode, RookeryError } from "../../core/errors.js";
import { plural } from "../../core/text.js";
import { indexesAgree } from "../../engine/indexes/agree.js";
import { AT_FULL_PACE, finishRebuild } from "../../engine/indexes/steps.js";
import { rebuildUnderWay } from "../../engine/indexes/under-way.js";
import { type Context, operation } from "../../engine/operation.js";
import { eventsAfter, parseStored } from "../../engine/replay.js";
import { RULES_VERSION } from "../../engine/rules-version.js";
import type { Check, Snapshot } from "../../store/port.js";
import { checkKeeps } from "../keeps/index.js";
import { checkSemantic } from "../recall/index.js";
import { describeFailures, refreshViews } from "../views/index.js";
import { REMOTE_DOCTOR } from "./remote.js";
import { Skew } from "./skew.js";

export interface Diagnosis {
  readonly ok: boolean;
  readonly checks: Check[];
}

type Finding = Omit<Check, "name">;

export const doctor = operation({
  summary: "Check the store, every event, and that the indexes and views agree with the log",
  fields: {},
  readOnly: true,
  remote: REMOTE_DOCTOR,
  forRepair: true,
  async run(context): Promise<Diagnosis> {
    const attempt = async (name: string, check: () => Promise<Check[] | Finding>): Promise<Check[]> => {
      try {
        const found = await check();
        return Array.isArray(found) ? found : [{ name, ...found }];
      } catch (error) {
        return [{ name, ok: false, detail: asRookeryError(error).message }];
      }
    };
    const checks = [
      ...(await attempt("store", () => context.store.check())),
      ...(await attempt("log", () =>
        notingDamage(context, () => context.store.read((snapshot) => checkLog(context, snapshot))),
      )),
      ...(await attempt("indexes", () => checkIndexes(context))),
    ];
    // The other checks would only fail for the same reason, and give the wrong advice.
    if (!(await isDamaged(context)))
      checks.push(
        ...(checks.some(({ name }) => name === "writes")
          ? []
          : await attempt("views", () => checkViews(context))),
        ...(await attempt("semantic", () => checkSemantic(context))),
        ...(await attempt("keeps", async () => checkKeeps(context))),
      );
    return { ok: checks.every((check) => check.ok), checks };
  },
});

export const checkStore = operation({
  summary: "Check the store's own file, and write nothing",
  fields: {},
  readOnly: true,
  forRepair: true,
  run: async ({ store }): Promise<{ checks: Check[] }> => ({ checks: await store.check() }),
});

async function isDamaged({ store, hosted }: Context): Promise<boolean> {
  return !hosted && (await store.recovery()).damage() !== undefined;
}

/** Damage that only the log's own rules show must stop writers too. */
async function notingDamage<Result>(
  { store, hosted }: Context,
  check: () => Promise<Result>,
): Promise<Result> {
  try {
    return await check();
  } catch (error) {
    if (hasCode(error, "damaged") && !error.details.lacks && !hosted)
      (await store.recovery()).noteDamage(error.problem.replace(/\.$/, ""));
    throw error;
  }
}

async function checkLog(
  { principal, progress, now }: Context,
  snapshot: Snapshot,
): Promise<Check[] | Finding> {
  const head = await snapshot.head();
  let [total, own] = [0, 0];
  const skew = new Skew(head.origin, now);
  for await (const raw of eventsAfter(snapshot, 0)) {
    const event = parseStored(raw);
    if (event.origin === head.origin) own += 1;
    skew.add(event);
    progress("Checking events", ++total, head.sequence);
  }
  if (own < head.counter) {
    const problem = `${plural(head.counter - own, "event")} of this home went missing.`;
    throw new RookeryError("damaged", problem, "Run `rookery repair`.");
  }
  // A total would tell an agent how much is hidden from it.
  const detail = principal.admin
    ? `${plural(total, "event")}, all well formed`
    : "every event is well formed";
  return [
    { name: "log", ok: true, detail },
    { name: "clock", ...skew.check() },
  ];
}

async function checkIndexes(context: Context): Promise<Finding> {
  if (await isDamaged(context)) return { ok: false, detail: "`rookery repair` makes them anew." };
  if ((await context.read((snapshot) => snapshot.head())).rulesVersion < RULES_VERSION)
    return {
      ok: true,
      warning: true,
      detail: "an earlier release made them. They are rebuilt once the home takes writes",
    };
  if (await context.read(rebuildUnderWay)) await finishRebuild(context, AT_FULL_PACE);
  return (await context.read((snapshot) => indexesAgree(snapshot, context.progress)))
    ? { ok: true, detail: "they agree with the log" }
    : { ok: false, detail: "the indexes disagree with the log. Run `rookery rebuild`." };
}

/** Writing them is the only sure way to learn whether they can be written. */
async function checkViews(context: Context): Promise<Finding> {
  const warnings = describeFailures(context.principal, await refreshViews(context, true));
  return { ok: warnings.length === 0, detail: warnings.join(" ") || "they agree with the log" };
}
