import type { Importer } from "../entry.js";
import type { Source, SourceFile } from "../source.js";
import { hasNotes, isHidden, notesUnder, pathOf, someNote } from "./folders.js";
import { valuesOf } from "./front-matter.js";
import { withoutIndex } from "./index-lines.js";
import { textOfLines } from "./lines.js";
import { isNote, type Note, type NotePart, readNote } from "./note.js";
import { readNotes } from "./notebook.js";

const KINDS = new Map([
  ["user", "fact"],
  ["feedback", "lesson"],
  ["project", "fact"],
  ["reference", "note"],
]);
/** A slug is an absolute path with dashes, so it starts with one, or with a drive's letter and two. */
const IN_PROJECT = /\/((?:[A-Za-z]-)?-[^/]*|(?<=\/\.claude\/projects\/)[^/]+)\/memory\//;
const DIALECT = { titledBy: "name", unsaid: ["description", "type", "originsessionid", "node_type"] };

/** Claude Code's own memory: of one project, or of all under `~/.claude/projects`. */
export const claudeMemory: Importer = {
  name: "claude-memory",
  places: ["$CLAUDE_CONFIG_DIR/projects/*/memory", "~/.claude/projects/*/memory"],
  async recognises(source, isNamed) {
    if (bySlug(source).size > 0 || (isNamed && hasNotes(source))) return true;
    const notes = notesUnder(source).map(({ file }) => file);
    // The folder may have been moved or copied.
    return (
      (source.only !== undefined || source.file("MEMORY.md") !== undefined) &&
      someNote(notes, (fields) => fields.has("description") && KINDS.has(valuesOf(fields, "type")[0] ?? ""))
    );
  },
  async *read(source) {
    const projects: Map<string | undefined, SourceFile[]> = bySlug(source);
    if (projects.size === 0)
      projects.set(
        undefined,
        notesUnder(source).map(({ file }) => file),
      );
    for (const [slug, files] of projects) {
      yield* readNotes(source, files, {
        author: { kind: "agent", id: "claude" },
        project: slug === undefined ? undefined : { slug },
        store: slug,
        read: (file) => readNote(file, DIALECT),
        partsOf: (note) => typedPart(note) ?? withoutIndex(note, source),
      });
    }
  },
};

function bySlug(source: Source): Map<string, SourceFile[]> {
  const projects = new Map<string, SourceFile[]>();
  for (const file of source.files.filter(isNote)) {
    const path = pathOf(source, file);
    const found = IN_PROJECT.exec(path);
    const slug = found?.[1];
    if (slug === undefined || isHidden(path.slice(found!.index + found![0].length))) continue;
    if (!projects.has(slug)) projects.set(slug, []);
    projects.get(slug)!.push(file);
  }
  return projects;
}

/** A file with a type or a description is one memory, whatever headings it has. */
function typedPart({ properties, lines }: Note): NotePart[] | undefined {
  const [[type], [description]] = [valuesOf(properties, "type"), valuesOf(properties, "description")];
  if (type === undefined && description === undefined) return undefined;
  const body = textOfLines(lines);
  const summary = description === undefined || body.includes(description) ? "" : description;
  return [
    {
      headings: [],
      lines,
      isOpening: true,
      text: [summary, body].filter(Boolean).join("\n\n"),
      kind: KINDS.get(type?.toLowerCase() ?? ""),
      tags: type === undefined ? [] : [type],
      formerId: valuesOf(properties, "name")[0],
    },
  ];
}
