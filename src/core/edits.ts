import { type Actor, sameActor } from "./actors.js";
import type { LogEvent } from "./events.js";

export interface Edit {
  readonly event: string;
  readonly origin: string;
  readonly version: number;
  readonly actor: Actor;
  readonly fields: readonly string[];
}

export interface Edited {
  readonly version: number;
  readonly owner: Actor;
  /** For each field that was set after the record was made: whose words it holds. */
  readonly writers?: Readonly<Record<string, Actor>>;
  /** The latest few, the oldest first. */
  readonly edits?: readonly Edit[];
  /** Events that lost a race with one from another home. */
  readonly lost?: readonly string[];
}

const MOST_EDITS = 8;

/** Notes an edit. Of two that touch one field and did not see each other, the earlier has lost. */
export function noteEdit(
  { version, edits = [], lost, writers }: Edited,
  event: LogEvent,
  {
    set,
    clear,
    author,
  }: { readonly set: object; readonly clear: readonly string[]; readonly author?: Actor },
): Omit<Edited, "version" | "owner"> {
  const fields = [...Object.keys(set), ...clear];
  // A writer that had seen every earlier event would have given this one a higher version.
  const unseen =
    event.version > version
      ? []
      : edits.filter((edit) => edit === edits.at(-1) || edit.version >= event.version);
  const beaten = unseen
    // An origin has seen its own edits, unless a twin made one.
    .filter((edit) => edit.origin !== event.origin || edit.version >= event.version)
    .filter((edit) => edit.fields.some((field) => fields.includes(field)))
    .map((edit) => edit.event);
  const edit = { event: event.id, origin: event.origin, version: event.version, actor: event.actor, fields };
  // An agent cannot put words in another's mouth.
  const writer = (event.actor.kind === "human" && author) || event.actor;
  return {
    writers: Object.fromEntries([
      ...Object.entries(writers ?? {}).filter(([field]) => !fields.includes(field)),
      ...Object.keys(set).map((field) => [field, writer] as const),
    ]),
    edits: [...edits, edit].slice(-MOST_EDITS),
    lost: beaten.length > 0 ? [...new Set([...(lost ?? []), ...beaten])] : lost,
  };
}

/**
 * Whose words a record shows. `author` wrote its main field, and `createdBy` is its owner if that is another.
 * `revisedBy` is someone besides its owner who wrote a field or made the latest edit.
 */
export function bylineOf(
  { owner, writers = {}, edits }: Edited,
  main: "text" | "title",
): { author: Actor; createdBy?: Actor; revisedBy?: Actor } {
  const author = writers[main] ?? owner;
  const revisers = [...Object.values(writers), ...(edits?.slice(-1).map(({ actor }) => actor) ?? [])].filter(
    (actor) => !sameActor(actor, owner),
  );
  return {
    author,
    createdBy: sameActor(author, owner) ? undefined : owner,
    revisedBy: edits && (revisers.findLast((actor) => !sameActor(actor, author)) ?? revisers[0]),
  };
}
