import { isInside } from "../../../machine/paths.js";
import { liveTrails, readTrail, type Trail } from "./trails.js";

/** What a call shows of the conversation that it comes from. */
export interface Client {
  readonly agent?: string;
  /** Known in a hook, and in a harness's shell. */
  readonly harness?: string;
  readonly session?: string;
  /** The id of the MCP server's process, if the call comes through one. */
  readonly server?: string;
}

/** A turn that was interrupted never tells of its end, so one that has fallen this far behind does not count. */
const SILENT_MS = 10 * 60_000;

/** The trail of the caller's conversation. It has a `session` only where it is certain to be that one's. */
export function trailOf(home: string, cwd: string, caller: Client): Trail | undefined {
  if (caller.session === undefined) return likelyTrail(home, cwd, caller);
  const own = readTrail(home, caller.session);
  // An MCP server outlives the conversation that its environment names.
  if (own?.state === "ended" && caller.server !== undefined) return likelyTrail(home, cwd, caller);
  return own && isInside(own.folder, cwd) ? own : undefined;
}

function likelyTrail(home: string, cwd: string, { agent, harness, server }: Client): Trail | undefined {
  if (agent === undefined) return undefined;
  // Only a harness's shell leaves the conversation's folder for one inside it.
  let fitting = liveTrails(home).filter((trail) =>
    harness === undefined
      ? trail.agent === agent && trail.folder === cwd
      : trail.harness === harness && isInside(trail.folder, cwd),
  );
  const prefer = (test: (trail: (typeof fitting)[number]) => boolean): void => {
    if (fitting.some(test)) fitting = fitting.filter(test);
  };
  const isSibling = ({ parent }: Trail): boolean => server !== undefined && parent === process.ppid;
  const nearest = Math.max(...fitting.map(({ folder }) => folder.length));
  prefer(({ folder }) => folder.length === nearest);
  prefer(isSibling);
  const isCertain = fitting.length === 1 && fitting.every(isSibling);
  prefer(({ at }) => fitting[0]!.at - at < SILENT_MS);
  prefer(({ state }) => state === "working");

  const [latest] = fitting;
  if (!latest || isCertain) return latest;
  // Where it could be either of two, only what holds for both is used, or one's memory would reach the other's project.
  return {
    ...latest,
    session: undefined,
    followed: latest.followed.filter((root) => fitting.every(({ followed }) => followed.includes(root))),
    savesTo: fitting.every(({ savesTo }) => savesTo === latest.savesTo) ? latest.savesTo : undefined,
  };
}
