import type { LogEvent } from "../../core/events.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { phrase } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { type Warned, warned } from "../../engine/warnings.js";
import { eventsOfFile } from "../import/index.js";
import { REMOTE_FILES } from "./remote.js";

const PAGE_BYTES = 8 * 1024 * 1024;

export const exportFiles = operation({
  summary: "Write out your own files in the home, such as personas, as events. An agent gets none",
  fields: { cursor: phrase("From the page before", 2 * LIMITS.pathBytes) },
  readOnly: true,
  remote: REMOTE_FILES,
  forRepair: true,
  async run(context, { cursor }): Promise<{ events: object[]; cursor?: string } & Warned> {
    if (!context.principal.admin) return { events: [] };
    const [, count = 0, after] = /^(\d+) (.*)\.$/s.exec(cursor ?? "") ?? [];
    const [events, warnings]: [LogEvent[], string[]] = [[], []];
    let [bytes, next] = [0, undefined as string | undefined];
    for (const file of (await context.ports.homeFiles!()).read((one) => warnings.push(one), after)) {
      events.push(...eventsOfFile(file, Number(count) + events.length));
      if ((bytes += file.bytes.length) < PAGE_BYTES) continue;
      // A cursor is trimmed, and a name may end in a space.
      next = `${Number(count) + events.length} ${file.path}.`;
      break;
    }
    return defined({ events, cursor: next, ...warned(warnings) });
  },
});

/** All of them, one file in memory at a time. Each pass reads them anew. */
export async function fileEventsOf(
  { ports }: Context,
  warn: (warning: string) => void,
): Promise<Iterable<LogEvent>> {
  const files = await ports.homeFiles?.();
  return {
    *[Symbol.iterator]() {
      let count = 0;
      for (const file of files?.read(warn) ?? []) {
        const events = eventsOfFile(file, count);
        count += events.length;
        yield* events;
      }
    },
  };
}
