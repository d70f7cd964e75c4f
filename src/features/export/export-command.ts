import { invalidField } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { oneLine } from "../../core/text.js";
import type { Loaded } from "../../engine/command.js";
import { asFlag, choice, flag, list, phrase } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { notedDamage } from "../../store/sqlite/damage.js";
import { databaseFile } from "../../store/sqlite/files.js";
import { exportedEvents, publicRecords } from "./stream.js";
import { showExportedFolder } from "./text.js";

const FIELDS = {
  folder: phrase("With --format markdown: where the notes go", LIMITS.pathBytes),
  format: choice(
    "jsonl, one event to a line, unless given. json is one array. markdown and csv hold the records as they are now",
    ["jsonl", "json", "markdown", "csv"],
  ),
  public: flag(
    "Only the public records, as they are now, with no link to any other. A secret in one stops it",
  ),
  allow: asFlag(list("With --public: records that may leave although they seem to hold a secret", "commas"), {
    placeholder: "ID",
  }),
};
const CHUNK = 1 << 16;

export const exportCommand: Loaded = {
  summary:
    "Write out the log's events, or the records as Markdown or CSV: all for a human, and for others what they may read",
  fields: FIELDS,
  async run({ input, terminal, home, connect }) {
    const { folder, format, public: published, allow } = parseInput(FIELDS, input);
    if (allow && !published)
      throw invalidField("allow", "goes with --public only", "Add --public, or leave it out.");
    if ((format === "markdown") !== (folder !== undefined))
      throw folder === undefined
        ? invalidField("folder", "is missing", "Name one, as in `rookery export --format markdown notes`.")
        : invalidField(
            "folder",
            "goes with --format markdown only",
            "Add that, or send the output to a file with >.",
          );
    if (published && (format === "markdown" || format === "csv"))
      throw invalidField("public", `does not go with --format ${format}`, "Leave one of them out.");
    const progress = (done: number): void => terminal.progress("Exporting", done);
    if (folder !== undefined) {
      const { exportMarkdown } = await import("./folder.js");
      await terminal.result(await exportMarkdown(connect(), { folder }, progress), showExportedFolder);
      return undefined;
    }
    if (format === "csv") {
      if (terminal.json) throw invalidField("format", "cannot be csv with --json", "Leave one of them out.");
      const { exportCsv } = await import("./csv.js");
      for await (const piece of exportCsv(connect(), terminal.showsOutput ? undefined : progress))
        await terminal.write(piece);
      return undefined;
    }
    const asArray = format === "json";
    let count = 0;
    let chunk = "";
    try {
      for await (const event of published
        ? publicRecords(connect(), { allow })
        : exportedEvents(connect(), (warning) => process.stderr.write(`${oneLine(warning)}\n`))) {
        chunk += asArray
          ? `${count === 0 ? "[" : ","}\n${JSON.stringify(event)}`
          : `${JSON.stringify(event)}\n`;
        count += 1;
        if (chunk.length < CHUNK) continue;
        await terminal.write(chunk);
        chunk = "";
        if (!terminal.showsOutput) progress(count);
      }
      if (asArray && count === 0) chunk += "[]\n";
    } finally {
      // From a damaged store, every event that could be read counts.
      await terminal.write(asArray && count > 0 ? `${chunk}\n]\n` : chunk);
    }
    if (notedDamage(databaseFile(home)) !== undefined)
      process.stderr.write(
        "rookery: Every event was exported, but the database is damaged. Run `rookery repair`.\n",
      );
    return undefined;
  },
};
