import { checksum } from "../../../core/digest.js";
import type { LogEvent } from "../../../core/events.js";
import { editsBetween, lengthAfter, type TextEdit, withEdits } from "./edits.js";

// The log keeps most versions of a long page as edits of an earlier one, so it grows with what was changed.

/** How a version follows from an earlier one. */
export interface Patch {
  /** The event of that version. */
  readonly base: string;
  readonly edits: readonly TextEdit[];
  /** Of the text that results. */
  readonly length: number;
  readonly checksum: string;
}

interface Saved {
  readonly checkout?: string;
  readonly text?: string;
  readonly patch?: Patch;
}

/** What an event takes up besides its edits. */
const ENVELOPE = 600;
/** A text is logged whole again once the patches since have taken up this many times its length. */
const PATCHES_PER_WHOLE = 2;

export function sizeOfPatch({ edits }: Patch): number {
  return edits.reduce((sum, [, , text]) => sum + text.length, ENVELOPE);
}

/**
 * Nothing where the whole text is to be logged. That keeps short the way to any version, and the run of
 * versions that a lost event takes with it. `patched` is the size of the patches since the last whole text.
 */
export async function patchFor(
  base: { readonly event: string; readonly text: string },
  text: string,
  patched: number,
): Promise<Patch | undefined> {
  if (text.length <= 2 * ENVELOPE || patched >= PATCHES_PER_WHOLE * text.length) return undefined;
  const edits = await editsBetween(base.text, text);
  const patch = { base: base.event, edits, length: text.length, checksum: checksum(text) };
  return sizeOfPatch(patch) < text.length ? patch : undefined;
}

export function packed<Event extends LogEvent>(event: Event): Event {
  const { text: _, ...rest } = event.payload as Saved;
  return rest.patch ? { ...event, payload: rest } : event;
}

/** One after the other, so that the texts are never all in memory. One whose base is missing stays as it is. */
export function* unpacked<Event extends LogEvent>(events: readonly Event[]): Generator<Event> {
  const texts = new Texts(events);
  for (const event of events) {
    const text = (event.payload as Saved | null)?.patch && texts.of(event.id);
    yield text === undefined ? event : { ...event, payload: { ...(event.payload as Saved), text } };
  }
}

/** The texts of a page's versions, each made when it is asked for. */
export class Texts {
  readonly #saved = new Map<string, Saved>();
  /** By checkout, since each one's versions build on its own. */
  readonly #latest = new Map<string | undefined, { event: string; text: string }>();

  /** In the log's order, where a base comes before what builds on it. */
  constructor(events: readonly LogEvent[]) {
    for (const { id, payload } of events) {
      const saved = (payload ?? {}) as Saved;
      if (saved.text !== undefined || (saved.patch && this.#fits(saved.patch))) this.#saved.set(id, saved);
    }
  }

  /** Not for a removal, and not while an event that the version builds on has yet to arrive. */
  has(event: string): boolean {
    return this.#saved.has(event);
  }

  of(event: string): string | undefined {
    const wanted = this.#saved.get(event);
    if (!wanted) return undefined;
    const latest = this.#latest.get(wanted.checkout);
    const patches: Patch[] = [];
    let start: string | undefined;
    for (let id = event; start === undefined; ) {
      const { text, patch } = this.#saved.get(id)!;
      start = id === latest?.event ? latest.text : text;
      if (start === undefined) id = patches[patches.push(patch!) - 1]!.base;
    }
    const text = patches.reduceRight((before, { edits }) => withEdits(before, edits), start);
    this.#latest.set(wanted.checkout, { event, text });
    return text;
  }

  #fits({ base, edits, length }: Patch): boolean {
    const before = this.#saved.get(base);
    return before !== undefined && lengthAfter(before.text?.length ?? before.patch!.length, edits) === length;
  }
}
