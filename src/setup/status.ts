import { messageOf } from "../core/errors.js";
import { HARNESSES, type Harness } from "../hooks/harnesses.js";
import type { HarnessStatus } from "../views/setup.js";
import type { Registered } from "./commands.js";
import { Draft } from "./draft.js";
import { realPath } from "./files.js";
import type { Installation } from "./installation.js";
import { isChange, planSetup } from "./plan.js";
import { probe } from "./probe.js";

type Verdict = Pick<HarnessStatus, "state" | "ok" | "detail"> & { notes?: readonly string[] };

export function statusOf(
  harnesses: readonly Harness[],
  installation: Installation,
): Promise<HarnessStatus[]> {
  return Promise.all(
    harnesses.map(async (harness) => {
      const draft = new Draft(harness, installation);
      const verdict = await judge(draft).catch(
        (error: unknown): Verdict => ({ state: "broken", ok: false, detail: messageOf(error) }),
      );
      const steps = verdict.state === "current" ? (draft.description.steps ?? []) : [];
      return { harness, notes: [], ...verdict, steps };
    }),
  );
}

export function harnessesSetUp(installation: Installation): Harness[] {
  return HARNESSES.filter((harness) => new Draft(harness, installation).isSetUp());
}

async function judge(draft: Draft): Promise<Verdict> {
  const { harness, description, installation } = draft;
  if (!draft.installed)
    return { state: "not installed", ok: true, detail: `There is no folder ${description.home}.` };
  const registered = draft.registered();
  const { edits, conflicts, notes } = planSetup(draft, false);
  const mend = `Run \`rookery setup ${harness}${conflicts.length > 0 ? " --force" : ""}\`.`;
  const failing = (state: Verdict["state"], problem: string): Verdict => ({
    state,
    ok: false,
    detail: `${problem[0]!.toUpperCase()}${problem.slice(1)}. ${mend}`,
    notes,
  });

  // Starting it would open a store that was not asked about.
  const other = registered.find(({ home }) => realPath(home) !== realPath(installation.home))?.home;
  if (other !== undefined) {
    return {
      state: "outdated",
      ok: true,
      detail: `It uses another home, ${other}. To use this one: ${mend}`,
      notes,
    };
  }
  for (const command of registered) {
    const problem = await probe(command);
    if (problem !== undefined) return failing("broken", problem);
  }
  if (conflicts.length > 0) return failing("conflicting", conflicts.join("; "));
  if (registered.length === 0) return { state: "not set up", ok: true, detail: mend };
  const stale = edits.filter(isChange).map(({ path }) => path);
  if (stale.length > 0) return failing("outdated", `setup would change ${stale.join(", ")}`);
  return { state: "current", ok: true, detail: answered(registered), notes };
}

function answered(registered: readonly Registered[]): string {
  const hasServer = registered.some(({ role }) => role === "server");
  return hasServer ? "The server and the hook answer." : "The hook answers. No agent has the server yet.";
}
