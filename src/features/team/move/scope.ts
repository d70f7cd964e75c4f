import { RookeryError } from "../../../core/errors.js";
import { didYouMean } from "../../../core/suggest.js";
import { oneLine, quote } from "../../../core/text.js";
import { projectsOf } from "../../keeps/index.js";
import { type Marks, matchProjects, type Project } from "../../projects/index.js";

/** What the mover asked for. */
export interface Choice {
  /** Names or ids. "." is the project of the working directory, and the choice where none is made. */
  readonly project?: readonly string[];
  readonly allProjects?: boolean;
  readonly global?: boolean;
  readonly without?: readonly string[];
  readonly allow?: readonly string[];
}

/** Whether what lies in this project moves. With none, it is global. */
export type MoveScope = (project: string | undefined) => boolean;

const HERE = ".";
const MOST_NAMED = 20;

export async function scopeOf(
  { project: named = [], allProjects = false, global = false }: Choice,
  all: readonly Project[],
  marksHere: () => Promise<Marks> | undefined,
): Promise<MoveScope> {
  const chosen = [];
  for (const name of named.length > 0 || allProjects || global ? named : [HERE])
    chosen.push(...(name === HERE ? projectsAt(await marksHere(), all) : projectsNamed(name, all)));
  const ids = projectsOf(all, chosen);
  return (project) => (project === undefined ? global : allProjects || ids.has(project));
}

function projectsAt(marks: Marks | undefined, all: readonly Project[]): string[] {
  const found = marks ? matchProjects(all, marks) : [];
  if (found.length > 0) return found.map(({ id }) => id);
  const names = [...new Set(all.map(({ name }) => name))].slice(0, MOST_NAMED).join(", ");
  throw new RookeryError(
    "invalid_input",
    "The working directory is in no project of this home.",
    `Choose with --project NAME, --all-projects or --global.${names && ` The projects are ${oneLine(names)}.`}`,
  );
}

function projectsNamed(name: string, all: readonly Project[]): string[] {
  const found = all
    .filter((one) => one.id === name || one.name.toLowerCase() === name.toLowerCase())
    .map(({ id }) => id);
  if (found.length === 0)
    throw new RookeryError(
      "not_found",
      `No project is named ${quote(name)}.`,
      `${didYouMean(name, new Set(all.map((one) => one.name)))}Inside its repository, give --project ${HERE}`,
    );
  const sameRepository = projectsOf(all, found.slice(0, 1));
  if (found.every((id) => sameRepository.has(id))) return found;
  throw new RookeryError(
    "ambiguous",
    `Several projects are named ${quote(name)}: ${found.join(", ")}.`,
    `Give one of those ids, or --project ${HERE} inside the repository.`,
  );
}
