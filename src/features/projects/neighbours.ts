import type { Checkout, ProjectSide, Workplace } from "../../engine/workplace.js";
import { matchProjects, NO_MARKS, type Project } from "./project.js";

interface PlaceInScope {
  readonly workplace: ProjectSide;
  readonly projects: readonly string[];
}

/** Settles where one call is, so that a conversation which moves on meanwhile does not split it. */
export function workplaceFor(workplace: Workplace, input: Record<string, unknown>): Workplace {
  const paths = (input.files ?? input.paths ?? []) as readonly string[];
  return { ...workplace, ...workplace.forCall?.({ paths, global: input.global === true }) };
}

/** Those of the known projects that a checkout belongs to. */
export async function projectsOf(known: readonly Project[], checkout?: Checkout): Promise<Project[]> {
  if (!checkout || known.length === 0) return [];
  const folders = checkout.knownFolders();
  const byFolder = folders === undefined ? [] : matchProjects(known, { ...NO_MARKS, folders });
  return byFolder.length > 0 ? byFolder : matchProjects(known, await checkout.marks());
}

/** The places whose records a read sees, each with its projects: the caller's own first. */
export async function placesInScope(known: readonly Project[], own: ProjectSide): Promise<PlaceInScope[]> {
  const placeOf = async (workplace: ProjectSide): Promise<PlaceInScope> => ({
    workplace,
    projects: (await projectsOf(known, workplace.checkout())).map(({ id }) => id),
  });
  const places = [await placeOf(own)];
  let hasProject = places[0]!.projects.length > 0;
  for (const neighbour of known.length > 0 ? own.neighbours() : []) {
    if (neighbour.standsIn && hasProject) continue;
    const place = await placeOf(neighbour.workplace);
    if (place.projects.length === 0) continue;
    places.push(place);
    hasProject ||= neighbour.standsIn === true;
  }
  return places;
}
