import type { Health } from "../api/viewer.js";
import { checkFailures } from "../hooks/failures.js";
import { HARNESSES } from "../hooks/harnesses.js";
import type { Desk } from "../local/desk.js";
import { localWorkplace } from "../local/workplace.js";
import type { KeepStatus } from "../operations/keeps/status.js";
import { runningInstallation } from "../setup/installation.js";
import { statusOf } from "../setup/status.js";

/** What `doctor`, `keep status` and `setup --status` say. It asks no keep's remote. */
export async function healthOf(desk: Desk, home: string, cwd: string): Promise<Health> {
  const service = desk.at(localWorkplace(home, cwd));
  const { checks } = await service.run("doctor");
  const keeps = desk.isRemote ? [] : ((await service.run("keep.status")) as { items: KeepStatus[] }).items;
  const harnesses = await statusOf(HARNESSES, runningInstallation(home));
  return {
    checks: [...checks, checkFailures(home)],
    keeps,
    harnesses: harnesses.filter(({ state }) => state !== "not installed"),
  };
}
