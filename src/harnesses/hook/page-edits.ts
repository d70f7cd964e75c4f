import { messageOf } from "../../core/errors.js";
import { readKeeps } from "../../features/keeps/git/keep.js";
import type { Hook } from "./hook.js";

/**
 * Logs the pages as they are after a turn. An edit counts as that of whoever sees it first, and a shared keep holds
 * back an agent's, so it must not be left for the human's next sync to find.
 */
export async function logPageEdits(home: string, { above, service, serviceIn, warn }: Hook): Promise<void> {
  if (!readKeeps(home).some(({ audience }) => audience === "shared")) return;
  for (const project of above?.projects.map(serviceIn) ?? [service])
    await project.run("project.status").catch((error: unknown) => warn(messageOf(error)));
}
