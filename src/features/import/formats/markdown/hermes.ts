import { LIMITS } from "../../../../core/limits.js";
import type { Entry, Importer } from "../entry.js";
import { startOf, textOf } from "../files.js";
import type { Source, SourceFile } from "../source.js";
import { personaOf, profileIn } from "./assistant.js";
import { pathOf } from "./folders.js";
import { type NoteLine, noteLines, textOfLines } from "./lines.js";
import { isNote, type Note, type NotePart, stemOf } from "./note.js";
import { readNotes } from "./notebook.js";

const DIVIDER = "§";

export const hermes: Importer = {
  name: "hermes",
  places: ["$HERMES_HOME", "~/.hermes"],
  async recognises(source, isNamed) {
    for (const file of memoriesIn(source).filter(isNote)) {
      if (isNamed) return true;
      if (!/^(?:MEMORY|USER)$/i.test(stemOf(file.name))) continue;
      // A file of one entry has no divider, so then only its folder tells.
      if (/\/memories\/[^/]+$/.test(pathOf(source, file))) return true;
      if (new RegExp(`^${DIVIDER}$`, "m").test(await startOf(file))) return true;
    }
    return false;
  },
  read(source) {
    const soul = source.only ? undefined : source.file("SOUL.md");
    return readNotes(source, [...(soul ? [soul] : []), ...memoriesIn(source)], {
      author: { kind: "agent", id: "hermes" },
      read: plainNote,
      partsOf: (note) =>
        note.file === soul ? personaOf([note], "Hermes", { name: "Hermes" }) : partsOf(note),
    });
  },
};

function memoriesIn(source: Source): SourceFile[] {
  if (source.only) return [source.only];
  return ["MEMORY.md", "USER.md"].flatMap(
    (name) => source.file(`memories/${name}`) ?? source.file(name) ?? [],
  );
}

/** Its entries are plain text, with no front matter, title or comments. */
async function plainNote(file: SourceFile): Promise<Note> {
  const body = await textOf(file);
  return {
    file,
    body,
    lines: noteLines(body, {}),
    properties: new Map(),
    tags: [],
    at: file.modifiedAt,
    details: "",
  };
}

function partsOf(note: Note): (NotePart | Entry)[] {
  const entries: NoteLine[][] = [[]];
  for (const line of note.lines) {
    if (line.text.trimEnd() === DIVIDER) entries.push([]);
    else entries.at(-1)!.push(line);
  }
  const isOfUser = stemOf(note.file.name).toUpperCase() === "USER";
  const parts = entries.map(
    (lines): NotePart => ({
      headings: [],
      lines,
      isEntry: true,
      kind: "fact",
      tags: isOfUser ? ["user"] : [],
    }),
  );
  if (!isOfUser) return parts;
  // Hermes puts all of this file before its model, as Rookery does the profile.
  const value = entries
    .filter((lines) => lines.length > 1 || profileIn({ ...note, lines }).length === 0)
    .map(textOfLines)
    .filter(Boolean)
    .join("\n");
  const fits = value !== "" && Buffer.byteLength(value) <= LIMITS.profileValueBytes;
  const about: Entry[] = fits ? [{ type: "profile", place: note.file.name, key: "about", value }] : [];
  return [...parts, ...profileIn(note), ...about];
}
