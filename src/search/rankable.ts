/** What ranking reads of a record. */
export interface Rankable {
  readonly id: string;
  /** Its place in the log's order, which settles ties on `at`. */
  readonly order: string;
  readonly content: {
    readonly text: string;
    readonly kind: string;
    /** When it was said or learned. */
    readonly at: string;
    readonly key?: string;
    readonly title?: string;
    readonly people?: readonly string[];
    readonly persona?: string;
    readonly rationale?: string;
    readonly outcome?: string;
    readonly confidence?: "low" | "medium" | "high";
    readonly pin?: boolean;
  };
  readonly forgotten?: { readonly at: string };
  /** The record that it is an edited copy of. */
  readonly copyOf?: string;
}

/** Text that sorts memories by when they were said. */
export function timelineOf(memory: Rankable): string {
  return `${takesEffect(memory)}-${memory.order}`;
}

/** A forgotten value counts from no later than its forgetting, or a mistyped year would hold its key for ever. */
export function takesEffect({ content, forgotten }: Rankable): string {
  return forgotten && forgotten.at < content.at ? forgotten.at : content.at;
}

export function byLatest(a: Rankable, b: Rankable): number {
  return timelineOf(a) < timelineOf(b) ? 1 : -1;
}
