import type { Rest, Service } from "../../app.js";
import type { PublicRecord } from "./public.js";
import { exportedEvents, publicRecords } from "./stream.js";

export const methods = (service: Service, cwd?: string) => ({
  /** The log's events, as far as the actor may read them. */
  export: (): AsyncIterable<object> => exportedEvents(service),
  /** The public records as they are now. Fails as `secret_found` before it gives any. */
  exportPublic: (options?: Rest<"export.public", "cursor">): AsyncIterable<PublicRecord> =>
    publicRecords(service, options),
  /** Writes a note for each record, for Obsidian, or brings an earlier export there up to date. */
  exportMarkdown: async (folder: string) =>
    (await import("./folder.js")).exportMarkdown(service, { folder, cwd }),
  /** The text of a CSV file with a row for each record, in pieces. */
  async *exportCsv(): AsyncIterable<string> {
    yield* (await import("./csv.js")).exportCsv(service);
  },
});
