import { spawn } from "node:child_process";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { RookeryError } from "../../core/errors.js";
import type { KeepStatus } from "../../features/keeps/status.js";
import { HARNESSES } from "../../harnesses/list.js";
import { type Installation, runningInstallation } from "../../harnesses/setup/installation.js";
import { setupStatusOf } from "../../harnesses/setup/status.js";
import type { Health } from "../api/viewer.js";
import { localWorkplace } from "../local/workplace.js";
import type { ViewerHost } from "./host.js";

/** What `doctor`, `keep status` and `setup --status` say. It asks no keep's remote. `quick` has no `doctor`. */
export async function healthOf(
  { openHome, home, cwd, stopping }: ViewerHost,
  quick = false,
): Promise<Health> {
  const installation = runningInstallation(home);
  const checks = quick ? [] : await doctorApart(installation, stopping);
  const status = openHome.isRemote
    ? { items: [] }
    : await openHome.at(localWorkplace(home, cwd)).run("keep.status");
  const harnesses = await setupStatusOf(HARNESSES, installation);
  return {
    checks: checks.filter(({ name }) => !harnesses.some(({ harness }) => harness === name)),
    keeps: (status as { items: KeepStatus[] }).items,
    harnesses: harnesses.filter(({ state }) => state !== "not installed"),
  };
}

/** It replays the whole log, which in this process would hold up every search meanwhile. */
async function doctorApart(
  { node, cli, home }: Installation,
  signal: AbortSignal,
): Promise<Health["checks"]> {
  const args = [cli, "doctor", "--json", "--human", `--home=${home}`];
  const child = spawn(node, args, { signal, stdio: ["ignore", "pipe", "ignore"], windowsHide: true });
  const [printed] = await Promise.all([json(child.stdout).catch(() => ({})), once(child, "close")]);
  const { checks } = printed as Partial<Health>;
  if (checks) return checks;
  throw new RookeryError("internal", "The checks did not finish.", "Run `rookery doctor` to see why.");
}
