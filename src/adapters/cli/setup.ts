import { EXIT_CODES, EXIT_UNHEALTHY, hasCode, RookeryError } from "../../core/errors.js";
import { didYouMean } from "../../core/suggest.js";
import { quote } from "../../core/text.js";
import type { Invocation, Loaded } from "../../engine/command.js";
import { flag, list } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import type { Terminal } from "../../engine/terminal.js";
import type { Harness } from "../../harnesses/harness.js";
import { HARNESS_NAMES, harnessNamed } from "../../harnesses/list.js";
import { runningInstallation } from "../../harnesses/setup/installation.js";
import type { Agents, Job, SetupRequest } from "../../harnesses/setup/setup.js";
import { showSetup, showStatus } from "../../harnesses/setup/text.js";
import { hasStore } from "../local/connect.js";
import { readBackend } from "../remote/backend.js";

const FIELDS = {
  value: list(`The harnesses, or else all that are installed: ${HARNESS_NAMES.join(", ")}`, "commas"),
  yes: flag("Make the changes. Without it they are shown, and a terminal asks"),
  remove: flag("Take out what setup added"),
  force: flag("Also replace what setup did not write, and save its earlier text in the home"),
  status: flag("Change nothing: start each registered server and hook, and report"),
};

export const setupCommand: Loaded = {
  summary: "Connect agent harnesses: an agent, the MCP server, hooks and the skill for each",
  fields: FIELDS,
  async run(invocation) {
    const {
      value = [],
      yes = false,
      remove = false,
      force = false,
      status,
    } = parseInput(FIELDS, invocation.input);
    // A blank name, as from an unset shell variable, must not come to mean every harness.
    const names = value.length === 0 && invocation.input.value !== undefined ? [""] : value;
    const harnesses = [...new Set(names.flatMap((some) => some.split(/\s+/)).map(readHarness))];
    const installation = runningInstallation(invocation.home);
    if (!status) {
      return change(
        { harnesses, remove, force, installation, agents: agentsOf(invocation) },
        yes,
        invocation.terminal,
      );
    }
    if (remove || force) {
      throw new RookeryError("invalid_input", "--status changes nothing.", "Leave out --remove and --force.");
    }
    const { harnessesInstalled, setupStatusOf } = await import("../../harnesses/setup/status.js");
    const found = await setupStatusOf(
      harnesses.length > 0 ? harnesses : await harnessesInstalled(installation),
      installation,
    );
    const ok = found.every((harness) => harness.ok);
    await invocation.terminal.result({ ok, changes: [], harnesses: found }, showStatus);
    return ok ? undefined : EXIT_UNHEALTHY;
  },
};

async function change(request: SetupRequest, yes: boolean, terminal: Terminal): Promise<number | undefined> {
  const { carryOut, prepare, reportOn } = await import("../../harnesses/setup/setup.js");
  const show = async (jobs: readonly Job[], applied: boolean): Promise<{ idle: boolean; exit?: number }> => {
    const report = reportOn(jobs, request, applied);
    await terminal.result(report, showSetup);
    if (!terminal.json) for (const { error } of jobs) if (error) await terminal.failure(error);
    return { idle: report.changes.length === 0, exit: report.error && EXIT_CODES[report.error.code] };
  };
  const jobs = await prepare(request);
  if (!yes) {
    const { idle, exit } = await show(jobs, false);
    if (idle || !(await agrees(terminal))) return exit;
  }
  return (await show(await carryOut(jobs, request), true)).exit;
}

/** No terminal and "no" are the same here: the plan was shown, and that is a success. */
async function agrees(terminal: Terminal): Promise<boolean> {
  try {
    await terminal.confirm("Setup can make them now.");
    return true;
  } catch (error) {
    if (hasCode(error, "invalid_input") || (error as Error).name === "AbortError") return false;
    throw error;
  }
}

function readHarness(typed: string): Harness {
  const harness = harnessNamed(typed);
  if (harness !== undefined) return harness;
  throw new RookeryError(
    "invalid_input",
    `There is no harness ${quote(typed)}.`,
    `${didYouMean(typed, HARNESS_NAMES)}Use any of: ${HARNESS_NAMES.join(", ")}.`,
  );
}

function agentsOf({ home, connect }: Invocation): Agents {
  const as = (id: string): ReturnType<typeof connect> =>
    connect({ actor: { kind: "agent", id }, cwd: undefined });
  return {
    async exists(id) {
      // A server makes it when it first calls.
      if (readBackend(home)) return true;
      // Asking would create the store, and a dry run creates nothing.
      if (!hasStore(home)) return false;
      try {
        await as(id).run("agent.show", { id });
        return true;
      } catch (error) {
        if (hasCode(error, "not_found")) return false;
        throw error;
      }
    },
    register: async (id) => (readBackend(home) ? undefined : as(id).register()),
  };
}
