import type { Importer } from "./entry.js";
import { jsonLines, startOf } from "./files.js";
import { jsonItems } from "./json-items.js";

/** Every event has these. Inside a text the quotes would be escaped. */
const ENVELOPE = ["workspace", "record", "origin", "counter", "clock"].map(
  (name) => new RegExp(`"${name}"\\s*:`),
);

/** What `rookery export` writes: the log's events, as lines or as one array. */
export const rookery: Importer = {
  name: "rookery",
  async recognises({ only }) {
    if (!only) return false;
    const start = (await startOf(only)).trimStart();
    // The export of an empty home is empty.
    if (/^(?:\[\s*\]\s*)?$/.test(start)) return /\.jsonl?$/i.test(only.name);
    return /^[[{]/.test(start) && ENVELOPE.every((mark) => mark.test(start));
  },
  async *read({ only }) {
    if ((await startOf(only!)).trimStart().startsWith("[")) {
      let number = 0;
      for await (const value of jsonItems(only!, "verbatim"))
        yield { type: "event", place: `item ${++number}`, value };
      return;
    }
    for await (const { place, value, problem } of jsonLines(only!, "verbatim"))
      yield problem === undefined ? { type: "event", place, value } : { type: "unreadable", place, problem };
  },
};
