import type { Actor } from "./actors.js";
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
  /** The latest few, the oldest first. */
  readonly edits?: readonly Edit[];
  /** Events that lost a race with one from another home. */
  readonly lost?: readonly string[];
}

const MOST_EDITS = 8;

/** Notes an edit. Of two that touch one field and did not see each other, the earlier has lost. */
export function noteEdit(
  { version, edits = [], lost }: Edited,
  event: LogEvent,
  { set, clear }: { readonly set: object; readonly clear: readonly string[] },
): Omit<Edited, "version"> {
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
  return {
    edits: [...edits, edit].slice(-MOST_EDITS),
    lost: beaten.length > 0 ? [...new Set([...(lost ?? []), ...beaten])] : lost,
  };
}
