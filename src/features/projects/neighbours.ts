import type { Scope } from "../../engine/workplace.js";
import type { Checkout } from "./port.js";
import { matchProjects, NO_MARKS, type Project } from "./project.js";

interface PlaceInScope {
  readonly scope: Scope;
  readonly projects: readonly string[];
}

/** Those of the known projects that a checkout belongs to. */
export async function projectsOf(known: readonly Project[], checkout?: Checkout): Promise<Project[]> {
  if (!checkout || known.length === 0) return [];
  const folders = checkout.knownFolders();
  const byFolder = folders === undefined ? [] : matchProjects(known, { ...NO_MARKS, folders });
  return byFolder.length > 0 ? byFolder : matchProjects(known, await checkout.marks());
}

/** The places whose records a read sees, each with its projects: the caller's own first. */
export async function placesInScope(known: readonly Project[], own: Scope): Promise<PlaceInScope[]> {
  const placeOf = async (scope: Scope): Promise<PlaceInScope> => ({
    scope,
    projects: (await projectsOf(known, scope.checkout())).map(({ id }) => id),
  });
  const places = [await placeOf(own)];
  let hasProject = places[0]!.projects.length > 0;
  for (const neighbour of known.length > 0 ? own.neighbours() : []) {
    if (neighbour.standsIn && hasProject) continue;
    const place = await placeOf(neighbour.scope);
    if (place.projects.length === 0) continue;
    places.push(place);
    hasProject ||= neighbour.standsIn === true;
  }
  return places;
}
