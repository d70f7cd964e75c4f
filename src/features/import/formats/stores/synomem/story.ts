import { type Actor, actorName, sameActor } from "../../../../../core/actors.js";
import type { Visibility } from "../../../../../core/visibility.js";
import { details, joined, wordsOf } from "../../values.js";
import type { Directory } from "./directory.js";
import { type Event, verbOf } from "./events.js";

/** All events of one record. A reply has the record that it answers as its root. */
export interface Story {
  readonly first: Event;
  readonly later: Event[];
  readonly root?: Story;
}

/** synomem's `private` means the two sides, for a record that has two. */
export function visibilityOf({ first, later, root }: Story, directory: Directory): Visibility {
  if (root && first.type === "reply.created") return visibilityOf(root, directory);
  if (first.type === "post.created") return "workspace";
  const stated = (later.findLast((event) => event.visibility) ?? first).visibility ?? "private";
  if (stated !== "private") return stated === "public" ? stated : "workspace";
  const isOwn = sameActor(authorOf(first, directory), directory.holder(first));
  return isOwn ? "private" : "direct";
}

/** A note, and a todo that has no assignee, is its owner's, whoever wrote it. */
export function authorOf(first: Event, directory: Directory): Actor {
  return first.owner || first.ownerAgentId ? directory.holder(first) : directory.actor(first.actor);
}

/** Where an event came from. */
export function originOf(event: Event, directory: Directory): string | undefined {
  const actor = directory.actor(event.actor);
  return details({
    "Written by": sameActor(actor, authorOf(event, directory)) ? null : actorName(actor),
    Source: event.source,
    Metadata: event.metadata,
  });
}

/** Rookery's step of the same name has room for the words that came with these. */
const WORDED = new Set(["rejected", "completed", "canceled", "revoked", "archived"]);
const FOR_HOLDER = new Set(["accepted", "rejected", "acknowledged", "read"]);

/** What later events said that no step can hold: notes, reactions, and who stood in for whom. */
export function remarksOf({ first, later }: Story, directory: Directory): string | undefined {
  const remarks = new Map<string, string>();
  const isPost = first.type === "post.created";
  for (const event of later) {
    const [verb, actor] = [verbOf(event), directory.actor(event.actor)];
    const by = actorName(actor);
    const said = joined(
      [WORDED.has(verb) ? undefined : wordsOf(event.note ?? event.response ?? event.reason)].concat(
        wordsOf(event.intervention?.reason),
      ),
      " ",
    );
    const line = (what: string): string => joined([`${what} by ${by}`, said], ": ")!;
    if (verb === "added") remarks.set(`${by} ${event.code}`, `Reaction by ${by}: ${event.code}`);
    else if (verb === "removed") remarks.delete(`${by} ${event.code}`);
    else if (verb === "acknowledgment.withdrawn") remarks.set(by, line("Acknowledgment withdrawn"));
    else if (isPost && verb === "acknowledged") remarks.set(by, line("Acknowledged"));
    else if (said || (FOR_HOLDER.has(verb) && !sameActor(actor, directory.holder(first))))
      remarks.set(event.id, line(verb[0]!.toUpperCase() + verb.slice(1).replace("_", " ")));
  }
  return joined([...remarks.values()], "\n");
}
