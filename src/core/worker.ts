import { type Actor, actorName, sameActor } from "./actors.js";

/** Which of an actor's windows is at work, as far as that is known. */
export interface Worker {
  readonly session?: string;
  /** The id of an MCP server whose client names no conversation. */
  readonly process?: string;
  /** A mark of the working tree, not its path. */
  readonly worktree?: string;
}

export interface Holder {
  readonly actor: Actor;
  readonly worker: Worker;
}

/** Two MCP servers differ. Where one is unknown, two conversations do, and then two worktrees. */
export function sameHolder(a: Holder, b: Holder): boolean {
  if (!sameActor(a.actor, b.actor)) return false;
  const telling = tellingMark(a, b);
  return telling === undefined || a.worker[telling] === b.worker[telling];
}

/** What tells `holder` from `asker`, if they are two workers of one actor. */
export function elsewhereOf(holder: Holder, asker: Holder): "conversation" | "worktree" | undefined {
  if (!sameActor(holder.actor, asker.actor) || sameHolder(holder, asker)) return undefined;
  return tellingMark(holder, asker) === "worktree" ? "worktree" : "conversation";
}

function tellingMark(a: Holder, b: Holder): keyof Worker | undefined {
  return (["process", "session", "worktree"] as const).find((mark) => a.worker[mark] && b.worker[mark]);
}

/** As an error tells it to `asker`. */
export function holderName(holder: Holder, asker: Holder): string {
  const elsewhere = elsewhereOf(holder, asker);
  return actorName(holder.actor) + (elsewhere ? ` in another ${elsewhere}` : "");
}
