import { asRookeryError } from "../../core/errors.js";
import { type Diagnosis, doctor } from "../doctor.js";
import { rebuild } from "../home.js";
import { type Context, operation } from "../operation.js";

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
  summary: "Make the safe repairs for what doctor finds, then check again",
  fields: {},
  readOnly: false,
  forRepair: true,
  async run(context): Promise<Diagnosis & { fixed: string[] }> {
    const failing = ({ checks }: Diagnosis): string[] =>
      checks.filter(({ ok }) => !ok).map(({ name }) => name);
    let diagnosis = await doctor.run(context, {});
    const fixed = [];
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
    return { ...diagnosis, ok: failing(diagnosis).length === 0, fixed };
  },
});
