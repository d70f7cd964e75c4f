import { RookeryError } from "../../core/errors.js";
import type { Context, Writer } from "../../engine/operation.js";
import type { Checkout } from "./port.js";
import { type Marks, marksToKeep, matchProjects } from "./project.js";
import { decideSeen, newProjectId, projectType } from "./project-type.js";
import { allProjects } from "./scope.js";

export interface SeenProject {
  readonly name: string;
  readonly marks: Marks;
}

/** Call before the write starts: it may run git, and others should not wait for that. */
export async function seeProject({ scope }: Context): Promise<SeenProject | undefined> {
  const checkout = scope.checkout();
  checkout?.noteUse?.();
  return checkout && { name: checkout.name, marks: await checkout.marks() };
}

/** The id of the project that was sighted. It is created if new, and learns any new marks. */
export async function enterProject(
  context: Context,
  writer: Writer,
  { name, marks: seen }: SeenProject,
): Promise<string> {
  const found = matchProjects(await allProjects(context, writer.transaction), seen);
  const [[known], marks] = [found, marksToKeep(seen, found)];
  return (await writer.commit(projectType, known ?? newProjectId(marks), decideSeen(known, name, marks))).id;
}

export function requireCheckout({ scope }: Context): Checkout {
  const checkout = scope.checkout();
  if (checkout) return checkout;
  throw new RookeryError(
    "invalid_input",
    "There is no project here: your home folder and a root are none.",
    "Go to the project's folder. With the library, give `cwd`.",
  );
}
