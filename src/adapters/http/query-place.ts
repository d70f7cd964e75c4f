import { invalidField } from "../../core/errors.js";
import { NO_MARKS, remoteMark, repositoryName } from "../../features/projects/project.js";
import type { Place } from "../api/place.js";
import { readCall } from "./body.js";
import type { HttpExchange } from "./site.js";

/** For a client that can set only an address: `?repository=` names the project by its git remote, and `?timeZone=` the zone. */
export function placeInQuery({ req }: HttpExchange): Place {
  const { repository, timeZone } = req.query();
  const mark = repository && (remoteMark(repository) ?? remoteMark(`https://${repository}`));
  if (repository && !mark)
    throw invalidField("repository", "is no git remote", "Give one like github.com/acme/shop.");
  const project = mark ? { name: repositoryName(mark), marks: { ...NO_MARKS, remotes: [mark] } } : undefined;
  return readCall({ place: { timeZone, project } }).place;
}
