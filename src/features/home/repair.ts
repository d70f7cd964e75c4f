import { asRookeryError } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import { flag } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { type Diagnosis, doctor } from "./doctor.js";
import { rebuild } from "./rebuild.js";
import { REMOTE_DOCTOR } from "./remote.js";
import { type Salvage, salvageHome } from "./salvage.js";

export interface Repaired extends Diagnosis {
  readonly fixed: string[];
  /** What is wrong with a database that was left as it is, for lack of `yes`. */
  readonly damage?: string;
  readonly salvage?: Salvage;
}

/** Each mends what one check finds, and can lose nothing: what it changes is made from the log, or is a file mode. */
const REPAIRS: readonly {
  checks: readonly string[];
  done: string;
  run: (context: Context) => Promise<unknown>;
}[] = [
  {
    checks: ["permissions"],
    done: "Made the home readable by its owner alone.",
    run: ({ store }) => store.makePrivate(),
  },
  {
    checks: ["indexes", "integrity"],
    done: "Rebuilt the indexes from the log.",
    run: (context) => rebuild.run(context, {}),
  },
];

export const repair = operation({
  summary: "Mend what doctor finds: file modes, indexes, views, and a damaged database",
  fields: {
    yes: flag(
      "Replace a damaged database with all that it, the backups and the keeps still hold. Humans only",
    ),
  },
  readOnly: false,
  remote: REMOTE_DOCTOR,
  forRepair: true,
  async run(context, { yes }): Promise<Repaired> {
    const failing = ({ checks }: Diagnosis): string[] =>
      checks.filter(({ ok }) => !ok).map(({ name }) => name);
    const recovery = await context.store.recovery();
    let diagnosis = await doctor.run(context, {});
    const damage = recovery.damage();
    if (damage !== undefined && !yes) return { ...diagnosis, fixed: [], damage };
    const salvage = damage === undefined ? undefined : await salvageHome(context, recovery);
    const fixed = salvage ? ["Replaced the damaged database."] : [];
    if (salvage) diagnosis = await doctor.run(context, {});
    for (const { checks, done, run } of REPAIRS) {
      const before = failing(diagnosis);
      // A log that cannot be read whole would give indexes that are worse than the old ones.
      if (
        !checks.some((name) => before.includes(name)) ||
        (checks.includes("indexes") && before.includes("log"))
      )
        continue;
      const problem = await run(context).then(() => undefined, asRookeryError);
      diagnosis = await doctor.run(context, {});
      if (problem) diagnosis.checks.push({ name: "repair", ok: false, detail: problem.message });
      // Only what made a check pass counts as done.
      else if (checks.some((name) => before.includes(name) && !failing(diagnosis).includes(name)))
        fixed.push(done);
    }
    return defined({ ...diagnosis, ok: failing(diagnosis).length === 0, fixed, salvage });
  },
});
