import { loadOperation } from "../../app.js";
import { EXIT_UNHEALTHY } from "../../core/errors.js";
import type { Loaded } from "../../engine/command.js";
import { flag } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { showDiagnosis } from "../../features/home/text.js";
import { checkFailures } from "../../harnesses/hook/failures.js";
import { runningInstallation } from "../../harnesses/setup/installation.js";

const FIELDS = { fix: flag("Run `repair` first, which then leaves a damaged database as it is") };

/** The operation's checks, the hooks' recent failures, then one for each harness that has entries of Rookery's. */
export async function doctorCommand(): Promise<Loaded> {
  const { summary } = await loadOperation("doctor");
  return {
    summary: `${summary}; and each harness that is set up`,
    fields: FIELDS,
    async run({ input, terminal, home, connect }) {
      const diagnosis = await connect().run(parseInput(FIELDS, input).fix ? "repair" : "doctor");
      const { harnessesSetUp, setupStatusOf } = await import("../../harnesses/setup/status.js");
      const installation = runningInstallation(home);
      const checks = (await setupStatusOf(await harnessesSetUp(installation), installation)).map(
        ({ harness, state, ok, warning, detail, notes }) => ({
          name: harness,
          ok,
          warning,
          state,
          detail: [`${state}.`, detail, ...notes].join(" "),
        }),
      );
      const ok = diagnosis.ok && checks.every((check) => check.ok);
      const all = [...diagnosis.checks, checkFailures(home), ...checks];
      await terminal.result({ ...diagnosis, ok, checks: all }, showDiagnosis);
      return ok ? undefined : EXIT_UNHEALTHY;
    },
  };
}
