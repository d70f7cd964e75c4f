import { exportedEvents } from "../operations/export-stream.js";
import { choice } from "../operations/fields.js";
import { parseInput } from "../operations/input.js";
import { loadOperation } from "../operations/table.js";
import type { Loaded } from "./command.js";
import { outputIsTerminal } from "./output.js";

const FIELDS = {
  format: choice("jsonl, one event to a line, unless given. json is one array", ["jsonl", "json"]),
};
const CHUNK = 1 << 16;

export async function exportCommand(): Promise<Loaded> {
  return {
    summary: (await loadOperation("export")).summary,
    fields: FIELDS,
    async run({ input, terminal, connect }) {
      const asArray = parseInput(FIELDS, input).format === "json";
      let count = 0;
      let chunk = "";
      try {
        for await (const event of exportedEvents(connect())) {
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
