import { RookeryError } from "../../../../../core/errors.js";
import type { Entry, Importer } from "../../entry.js";
import { jsonLines } from "../../files.js";
import type { Source, SourceFile } from "../../source.js";
import { labelOf, type Row, rowOf, unreadable, wordsOf } from "../../values.js";
import { firstRows } from "../first-rows.js";
import { fitted } from "../fit.js";
import { issueEntries, type Known, knownOf, withKeywords } from "./issues.js";

const FILES = [".beads/issues.jsonl", ".beads/beads.jsonl", "issues.jsonl", "beads.jsonl"];

/** A repository, its `.beads` folder, or what `bd export` wrote. */
export const beads: Importer = {
  name: "beads",
  places: ["./.beads"],
  async recognises(source) {
    const file = fileIn(source);
    if (!source.only && (/[\\/]\.beads$/.test(source.path) || file?.name.startsWith(".beads/"))) return true;
    const mark = /^(?!\s*\[)[^]*"(?:title|_type)"\s*:/;
    return (await firstRows(file, mark)).some(isLine);
  },
  read: (source) => fitted(read(source)),
};

function isLine({
  _type: type,
  id,
  title,
  issue_type: kind,
  priority,
  status,
  text,
  key,
  value,
}: Row): boolean {
  if (type === "memory") return key !== undefined && value !== undefined;
  if (typeof id !== "string" || title === undefined || text !== undefined) return false;
  const isBare =
    /^[\w.-]+$/.test(id) && id.includes("-") && typeof priority === "number" && status !== undefined;
  return type === "issue" || kind !== undefined || isBare;
}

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
  for await (const { value } of jsonLines(file)) known.set(rowOf(value).id, knownOf(withKeywords(value)));
  for await (const { place, value, problem } of jsonLines(file)) {
    const row = withKeywords(value);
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
