import { invalidField } from "../core/errors.js";
import { exportedEvents, publicRecords } from "../operations/export-stream.js";
import { choice, flag, list } from "../operations/fields.js";
import { parseInput } from "../operations/input.js";
import { loadOperation } from "../operations/table.js";
import type { Loaded } from "./command.js";
import { outputIsTerminal } from "./output.js";

const FIELDS = {
  format: choice("jsonl, one event to a line, unless given. json is one array", ["jsonl", "json"]),
  public: flag(
    "Only the public records, as they are now, with no link to any other. A secret in one stops it",
  ),
  allow: list("With --public: records that may leave although they seem to hold a secret", "commas"),
};
const CHUNK = 1 << 16;

export async function exportCommand(): Promise<Loaded> {
  return {
    summary: (await loadOperation("export")).summary,
    fields: FIELDS,
    async run({ input, terminal, connect }) {
      const { format, public: published, allow } = parseInput(FIELDS, input);
      if (allow && !published)
        throw invalidField("allow", "goes with --public only", "Add --public, or leave it out.");
      const asArray = format === "json";
      let count = 0;
      let chunk = "";
      try {
        for await (const event of published
          ? publicRecords(connect(), { allow })
          : exportedEvents(connect())) {
          chunk += asArray
            ? `${count === 0 ? "[" : ","}\n${JSON.stringify(event)}`
            : `${JSON.stringify(event)}\n`;
          count += 1;
          if (chunk.length < CHUNK) continue;
          await terminal.write(chunk);
          chunk = "";
          if (!outputIsTerminal()) terminal.progress("Exporting", count);
        }
        if (asArray) chunk += count === 0 ? "[]\n" : "\n]\n";
      } finally {
        // From a damaged store, every event that could be read counts.
        await terminal.write(chunk);
      }
      return undefined;
    },
  };
}
