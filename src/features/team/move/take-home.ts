import type { LogEvent } from "../../../core/events.js";
import { Merger } from "../../../engine/merge-events.js";
import type { Context } from "../../../engine/operation.js";
import { rest } from "../../../engine/pacing.js";
import { parseEvent } from "../../../engine/record-types.js";
import { atHome } from "./names.js";
import { belongsToPlace } from "./passage.js";
import { Rejoining } from "./retiming.js";

export interface Taken {
  /** Events that were new to the home, and events that it had. */
  readonly added: number;
  readonly present: number;
}

/** Adds the pages of a workspace's export to a home. What came before a failure stays, and a rerun completes it. */
export async function takeHome(
  context: Context,
  pages: AsyncIterable<readonly unknown[]>,
  member: string,
): Promise<Taken> {
  const [merger, rejoining] = [new Merger(context), new Rejoining()];
  let done = 0;
  try {
    for await (const page of pages) {
      const events: LogEvent[] = page
        .map((value) => atHome(parseEvent(value, "the server"), member))
        .filter(({ record }) => !belongsToPlace(record));
      await context.store.write(async (transaction) =>
        merger.merge(transaction, await rejoining.inOrder(transaction, events)),
      );
      context.progress("Moving out", (done += events.length));
      await rest();
    }
  } finally {
    await merger.finish();
  }
  return { added: merger.added, present: done - merger.added };
}
