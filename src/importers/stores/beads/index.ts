import { RookeryError } from "../../../core/errors.js";
import type { Entry, Importer } from "../../entry.js";
import { jsonLines, startOf } from "../../files.js";
import type { Source, SourceFile } from "../../source.js";
import { fitted } from "../fit.js";
import { labelOf, rowOf, unreadable, wordsOf } from "../values.js";
import { issueEntries, type Known, knownOf } from "./issues.js";

const FILES = [".beads/issues.jsonl", ".beads/beads.jsonl", "issues.jsonl", "beads.jsonl"];

/** A repository, its `.beads` folder, or what `bd export` wrote. */
export const beads: Importer = {
  name: "beads",
  places: ["./.beads"],
  async recognises(source) {
    const file = fileIn(source);
    if (!source.only && (/[\\/]\.beads$/.test(source.path) || file?.name.startsWith(".beads/"))) return true;
    const start = file ? await startOf(file) : "";
    const has = (...fields: string[]): boolean =>
      fields.every((field) => new RegExp(`"${field}"\\s*:`).test(start));
    const isIssue =
      has("id", "title") &&
      (has("issue_type") || has("depends_on_id") || /"_type"\s*:\s*"issue"/.test(start));
    const isBare =
      has("title", "priority", "created_at") &&
      /"id"\s*:\s*"\w[\w-]{0,40}-[a-z\d.]{1,12}"/.test(start) &&
      !has("text");
    const isMemory = has("key", "value") && /"_type"\s*:\s*"memory"/.test(start);
    return /^\s*\{/.test(start) && (isIssue || isBare || isMemory);
  },
  read: (source) => fitted(read(source)),
};

function fileIn(source: Source): SourceFile | undefined {
  return source.only ?? FILES.map((name) => source.file(name)).find(Boolean);
}

async function* read(source: Source): AsyncGenerator<Entry> {
  const file = fileIn(source);
  if (!file)
    throw new RookeryError(
      "invalid_input",
      `${source.path} holds no issues.jsonl: beads keeps its issues in a database of its own.`,
      "Run `bd export --include-memories -o issues.jsonl` in the repository, and import that file.",
    );
  // A dependency may name an issue that comes later.
  const known = new Map<unknown, Known>();
  for await (const { value } of jsonLines(file)) known.set(rowOf(value).id, knownOf(rowOf(value)));
  for await (const { place, value, problem } of jsonLines(file)) {
    const row = rowOf(value);
    const [key, text] = [labelOf(row.key), wordsOf(row.value)];
    if (problem !== undefined) yield unreadable(place, problem);
    else if (row._type === "memory" && text !== undefined) {
      const [at, project] = [file.modifiedAt, { ofSource: true }];
      yield {
        type: "memory",
        place,
        key: ["memory", key, text],
        formerId: key,
        at,
        project,
        fields: { text, key },
      };
    } else if ((row._type ?? "issue") === "issue" && labelOf(row.id) && labelOf(row.title))
      yield* issueEntries(place, row, known);
    else yield unreadable(place, "It is neither an issue with an id and a title, nor a memory with a value.");
  }
}
