import { hasCode, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { didYouMean } from "../../core/suggest.js";
import { quote } from "../../core/text.js";
import { type Context, requireHuman } from "../../engine/operation.js";
import { homeOf } from "../../engine/workplace.js";
import { isInside, resolvedPath } from "../../machine/paths.js";
import { withFileLock } from "../../store/sqlite/file-lock.js";
import { type Keep, lockFile, readKeeps } from "./git/keep.js";

/** One process at a time works on a home's keeps. The others wait, and then often find nothing left to do. */
export async function withKeeps<Result>(
  context: Context,
  work: () => Promise<Result>,
  waitMs: number = LIMITS.syncWaitMs,
): Promise<Result> {
  if (context.principal.actor.kind === "system")
    throw new RookeryError("forbidden", "A system actor cannot use keeps.", "Do it as an agent or a human.");
  let started = false;
  try {
    return await withFileLock(lockFile(homeOf(context)), waitMs, () => {
      started = true;
      return work();
    });
  } catch (error) {
    if (started || !hasCode(error, "busy")) throw error;
    throw new RookeryError(
      "busy",
      `Another sync has been running for over ${waitMs / 1000} seconds.`,
      "Retry when it is done.",
    );
  }
}

/** All for a human. For an agent, all but other agents'. */
export function keepsFor({ principal: { actor, admin }, ports }: Context): Keep[] {
  if (actor.kind === "system") return [];
  return readKeeps(homeOf({ ports })).filter(
    ({ agent }) => admin || agent === undefined || agent === actor.id,
  );
}

/** The innermost keep that holds a path. */
export function keepAround(context: Context, path: string): Keep | undefined {
  const place = resolvedPath(context.scope.absolute(path));
  return keepsFor(context)
    .filter(({ folder }) => isInside(resolvedPath(folder), place))
    .toSorted((a, b) => b.folder.length - a.folder.length)[0];
}

/** With no name: the keep around the working directory, or the acting agent's, or the only one. */
export function findKeep(context: Context, name: string | undefined): Keep {
  const keeps = keepsFor(context);
  const found =
    name === undefined
      ? (keepAround(context, ".") ??
        keeps.find(({ agent }) => agent !== undefined && !context.principal.admin) ??
        (keeps.length === 1 ? keeps[0] : undefined))
      : (keeps.find((keep) => keep.name === name.toLowerCase()) ??
        keeps.find(({ folder }) => resolvedPath(folder) === resolvedPath(context.scope.absolute(name))));
  if (found) return found;
  const names = keeps.map((keep) => keep.name);
  if (name === undefined && keeps.length > 0)
    throw new RookeryError("ambiguous", "There are several keeps.", `Name one of ${names.join(", ")}.`);
  throw new RookeryError(
    "not_found",
    name === undefined ? "There is no keep." : `There is no keep ${quote(name)}.`,
    `${didYouMean(name ?? "", names)}\`rookery keep list\` shows them, and \`rookery keep init\` makes one.`,
  );
}

/** The home's keep holds every actor's private records, so where it goes is the human's to say. */
export function requireKeeper(context: Context, { audience, agent }: Pick<Keep, "audience" | "agent">): void {
  if (audience === "home") requireHuman(context, "set up or change the home's keep");
  if (audience === "agent" && agent !== context.principal.actor.id)
    requireHuman(context, "set up another agent's keep");
}
