import { RookeryError } from "../../core/errors.js";
import type { Scope, Workplace } from "../../engine/workplace.js";
import { sameRepository } from "../../features/projects/project.js";
import type { Place } from "../api/place.js";
import { sentWorkplace } from "../http/sent-workplace.js";
import { localWorkplace } from "../local/workplace.js";

/** Where a page's call is made. The page names a project by its marks, and no path that it gives is opened. */
export async function workplaceFor(home: string, cwd: string, { project }: Place): Promise<Workplace> {
  const { ports } = localWorkplace(home, cwd);
  const found = project ? await inProject(home, cwd, project) : localWorkplace(home, undefined).scopeFor();
  return { ports, scopeFor: () => ({ ...found, anchor: () => Promise.reject(noFiles()) }) };
}

async function inProject(
  home: string,
  cwd: string,
  { name, marks }: NonNullable<Place["project"]>,
): Promise<Scope> {
  const start = localWorkplace(home, cwd);
  const here = start.scopeFor();
  const own = await here.checkout()?.marks();
  if (own && sameRepository(own, marks)) return here;
  const known = start.ports.checkouts
    .used()
    .find((one) => marks.folders.includes(one.checkout()?.pages().checkout ?? ""));
  if (known) return known;
  // It has no checkout on this machine, so it is known as a server knows it.
  const sent = sentWorkplace({ project: { name, marks } }, new Date(), start.ports).workplace.scopeFor();
  return { ...localWorkplace(home, undefined).scopeFor(), checkout: () => sent.checkout() };
}

function noFiles(): RookeryError {
  return new RookeryError(
    "local_only",
    "The viewer cannot name a file.",
    "Use the `rookery` command for that.",
  );
}
