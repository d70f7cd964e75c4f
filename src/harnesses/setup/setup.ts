import { asRookeryError, RookeryError } from "../../core/errors.js";
import type { Harness } from "../harness.js";
import { HARNESSES } from "../list.js";
import { applyEdits } from "./apply.js";
import { changeOf, diffOf } from "./changes.js";
import { Draft, type SettingsEdit } from "./draft.js";
import { isWritable, realPath } from "./files.js";
import type { Installation } from "./installation.js";
import { isChange, type Plan, planRemoval, planSetup } from "./plan.js";
import type { HarnessReport, SetupReport, ShownChange } from "./text.js";

export interface Agents {
  exists(id: string): Promise<boolean>;
  register(id: string): Promise<void>;
}

export interface SetupRequest {
  /** An empty list means every installed harness. */
  readonly harnesses: readonly Harness[];
  readonly remove: boolean;
  readonly force: boolean;
  readonly installation: Installation;
  readonly agents: Agents;
}

/** What is to happen to one harness, or why nothing can. */
export interface Job {
  readonly draft: Draft;
  readonly plan?: Plan;
  readonly newAgent?: boolean;
  readonly error?: RookeryError;
}

/** Reads everything and writes nothing. An error in one harness does not stop the others. */
export async function prepare(request: SetupRequest): Promise<Job[]> {
  const { harnesses, remove, force, installation, agents } = request;
  const drafts = (await Draft.ofEach(harnesses.length > 0 ? harnesses : HARNESSES, installation)).filter(
    (draft) => harnesses.length > 0 || draft.installed,
  );
  const jobs: Job[] = [];
  for (const draft of drafts) {
    try {
      if (!remove && !draft.installed) throw notInstalled(draft);
      const plan = remove ? planRemoval(draft, force, await staying(draft, jobs)) : planSetup(draft, force);
      if (plan.conflicts.length > 0 && !force) throw conflict(plan);
      const locked = plan.edits.filter((edit) => isChange(edit) && !isWritable(edit.path));
      if (locked.length > 0) throw readOnly(locked);
      jobs.push({ draft, plan, newAgent: !remove && !(await agents.exists(draft.harness)) });
    } catch (error) {
      jobs.push({ draft, error: asRookeryError(error) });
    }
  }
  return jobs;
}

/** The harnesses other than this one and those whose removal is planned already. */
function staying({ harness, installation }: Draft, planned: readonly Job[]): Promise<Draft[]> {
  const gone = new Set([harness, ...planned.filter(({ plan }) => plan).map(({ draft }) => draft.harness)]);
  return Draft.ofEach(
    HARNESSES.filter(({ name }) => !gone.has(name)),
    installation,
  );
}

export async function carryOut(jobs: readonly Job[], { agents, installation }: SetupRequest): Promise<Job[]> {
  const results: Job[] = [];
  for (const job of jobs) {
    try {
      if (job.newAgent) await agents.register(job.draft.harness);
      if (job.plan) applyEdits(job.plan.edits, installation.home);
      results.push(job);
    } catch (error) {
      results.push({ draft: job.draft, error: asRookeryError(error) });
    }
  }
  return results;
}

export function reportOn(jobs: readonly Job[], { remove }: SetupRequest, applied: boolean): SetupReport {
  const listed = new Set<string>();
  const changes: ShownChange[] = [];
  const harnesses = jobs.map(({ draft: { harness, description }, plan, newAgent, error }): HarnessReport => {
    if (newAgent) changes.push({ harness, kind: "agent", action: "create" });
    for (const edit of plan?.edits.filter(isChange) ?? []) {
      // A skill that several harnesses share is listed once.
      if (!listed.has(realPath(edit.path))) changes.push(changeOf(harness, edit));
      listed.add(realPath(edit.path));
    }
    return {
      harness,
      title: description.title,
      notes: plan?.notes ?? [],
      steps: (plan && (remove ? description.stepsAfterRemoval : description.steps)) ?? [],
      ...(error && { error: { ...error.details, code: error.code, message: error.message } }),
    };
  });
  const error = harnesses.find((report) => report.error)?.error;
  return { applied, remove, changes, harnesses, ...(error && { error }) };
}

function notInstalled({ description: { title, home } }: Draft): RookeryError {
  return new RookeryError(
    "not_found",
    `${title} is not installed: there is no folder ${home}.`,
    "Install it and start it once, then run setup again.",
  );
}

function conflict({ conflicts }: Plan): RookeryError {
  return new RookeryError(
    "already_exists",
    `${conflicts.join("; ")}.`,
    "Pass --force to replace that, or remove it yourself.",
  );
}

function readOnly(edits: readonly SettingsEdit[]): RookeryError {
  const byHand = edits
    .filter(({ kind }) => kind === "settings")
    .map((edit) => `\n${edit.path}\n${diffOf(edit)}`);
  return new RookeryError(
    "forbidden",
    `Read-only: ${edits.map(({ path }) => path).join(", ")}.`,
    byHand.length > 0
      ? `Allow writing, or make this change by hand; then run setup again.${byHand.join("")}`
      : "Allow writing, then run setup again.",
  );
}
