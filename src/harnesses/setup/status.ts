import { messageOf } from "../../core/errors.js";
import type { Harness } from "../harness.js";
import { HARNESSES } from "../list.js";
import type { Registered } from "./commands.js";
import { Draft } from "./draft.js";
import { realPath } from "./files.js";
import type { Installation } from "./installation.js";
import { isChange, planSetup } from "./plan.js";
import type { HarnessStatus } from "./text.js";

type Verdict = Pick<HarnessStatus, "state" | "ok" | "warning" | "detail"> & { notes?: readonly string[] };

export async function setupStatusOf(
  harnesses: readonly Harness[],
  installation: Installation,
): Promise<HarnessStatus[]> {
  return Promise.all(
    (await Draft.ofEach(harnesses, installation)).map(async (draft) => {
      const verdict = await judge(draft).catch(
        (error: unknown): Verdict => ({ state: "broken", ok: false, detail: messageOf(error) }),
      );
      const steps = verdict.state === "current" ? (draft.description.steps ?? []) : [];
      return { harness: draft.harness, notes: [], ...verdict, steps };
    }),
  );
}

export function harnessesSetUp(installation: Installation): Promise<Harness[]> {
  return harnessesWhere(installation, (draft) => draft.isSetUp({ orByHand: true }));
}

export function harnessesInstalled(installation: Installation): Promise<Harness[]> {
  return harnessesWhere(installation, (draft) => draft.installed);
}

async function harnessesWhere(
  installation: Installation,
  fits: (draft: Draft) => boolean,
): Promise<Harness[]> {
  const drafts = await Draft.ofEach(HARNESSES, installation);
  return HARNESSES.filter((_harness, index) => fits(drafts[index]!));
}

export interface Wiring {
  readonly harness: string;
  readonly state: "wired" | "not wired" | "wired to another home" | "unreadable settings";
}

/** For each installed harness, what its settings say. Unlike `statusOf`, it starts nothing. */
export async function wiringOf(installation: Installation): Promise<Wiring[]> {
  return (await Draft.ofEach(HARNESSES, installation))
    .filter(({ installed }) => installed)
    .map((draft) => ({ harness: draft.harness, state: wiringIn(draft) }));
}

function wiringIn(draft: Draft): Wiring["state"] {
  try {
    if (otherHomeIn(draft.registered(), draft.installation) !== undefined) return "wired to another home";
    return draft.isSetUp({ orByHand: true }) ? "wired" : "not wired";
  } catch {
    return "unreadable settings";
  }
}

function otherHomeIn(registered: readonly Registered[], installation: Installation): string | undefined {
  return registered.find(({ home }) => realPath(home) !== realPath(installation.home))?.home;
}

async function judge(draft: Draft): Promise<Verdict> {
  const { harness, description, installation } = draft;
  if (!draft.installed)
    return { state: "not installed", ok: true, detail: `There is no folder ${description.home}.` };
  const registered = draft.registered();
  const { edits, conflicts, notes } = planSetup(draft, false);
  const stale = edits.filter(isChange).map(({ path }) => path);
  const mend = `Run \`rookery setup ${harness}${conflicts.length > 0 ? " --force" : ""}\`.`;
  const verdict = (state: Verdict["state"], ok: boolean, detail: string): Verdict => ({
    state,
    ok,
    detail,
    notes,
  });

  // A command for another home is not started, since it would open that home's store.
  const other = otherHomeIn(registered, installation);
  if (other !== undefined)
    return verdict("outdated", true, `It uses another home, ${other}. ${mend} It then uses this one.`);
  for (const command of registered) {
    const problem = await (await import("./probe/probe.js")).probe(command);
    // Where the commands are right, setup is no help: the problem itself names the next step.
    if (problem !== undefined)
      return verdict("broken", false, stale.length > 0 ? `${problem}. ${mend}` : `${problem}.`);
  }
  // A harness that was connected wholly by hand is the user's choice, and no fault.
  if (conflicts.length > 0)
    return verdict("conflicting", registered.length === 0, `${conflicts.join("; ")}. ${mend}`);
  if (registered.length === 0) return { state: "not set up", ok: true, detail: mend };
  if (stale.length > 0) return verdict("outdated", false, `Setup would change ${stale.join(", ")}. ${mend}`);
  const cautions = draft.cautions();
  const working = cautions.every(({ stillRuns }) => stillRuns)
    ? verdict("current", true, answered(registered))
    : verdict("disabled", true, `It is set up, but switched off in ${description.title}'s settings.`);
  return cautions.length > 0 ? { ...working, warning: true } : working;
}

function answered(registered: readonly Registered[]): string {
  const hasServer = registered.some(({ role }) => role === "server");
  return hasServer ? "The server and the hook answer." : "The hook answers. No agent has the server yet.";
}
