import type { Entry, Importer, ReadOptions } from "../entry.js";
import type { Source } from "../source.js";
import { exportedEntries } from "./exported.js";
import { hasNotes, isHidden, notesUnder, pathOf, someNote } from "./folders.js";
import { valuesOf } from "./front-matter.js";
import { HTML_COMMENTS, tagsIn, textOfLines } from "./lines.js";
import { isNote, type Note, type NotePart, readNote, sectionsOf, stemOf, withEntries } from "./note.js";
import { ignored, readNotes } from "./notebook.js";

const COMMENTS = { ...HTML_COMMENTS, "%%": "%%" };
const DRAWING = /\.excalidraw\.md$/i;
/** Not a checkbox, a timecode, a link or a wiki link. */
const CATEGORY = /^\[(?![ xX/-]\]|[\d:.]+\])([^[\]()]{1,80})\](?![([])\s*(?=\S)/;

export const markdown: Importer = {
  name: "markdown",
  openToAgents: true,
  general: true,
  recognises: async (source, isNamed) => hasNotes(source) || (isNamed === true && source.only !== undefined),
  read: (source, options) => readVault(source, options, sectionsOf),
};

export const obsidian: Importer = {
  name: "obsidian",
  openToAgents: true,
  sameAs: markdown.name,
  places: [
    "~/*/.obsidian/..",
    "~/Documents/*/.obsidian/..",
    "~/Documents/Obsidian*/*/.obsidian/..",
    "~/Library/Mobile Documents/iCloud~md~obsidian/Documents/*",
  ],
  recognises: async (source, isNamed) =>
    isNamed ? hasNotes(source) : source.files.some(({ name }) => name.startsWith(".obsidian/")),
  read: (source, options) => readVault(source, options, sectionsOf),
};

export const basicMemory: Importer = {
  name: "basic-memory",
  openToAgents: true,
  places: ["$BASIC_MEMORY_HOME", "~/basic-memory"],
  async recognises(source, isNamed) {
    const files = notesUnder(source).map(({ file }) => file);
    if (files.length > 0 && (isNamed || pathOf(source).endsWith("/basic-memory"))) return true;
    // A static site's pages have permalinks too.
    return someNote(
      files,
      (properties, body) =>
        properties.has("permalink") &&
        !properties.has("layout") &&
        (properties.has("type") || /^- \[[a-z]{2,}\] /m.test(body)),
    );
  },
  read: (source, options) => readVault(source, options, observationsOf),
};

async function* readVault(
  source: Source,
  { dates }: ReadOptions,
  partsOf: (note: Note) => NotePart[],
): AsyncGenerator<Entry> {
  const notes = [];
  for (const file of source.files) {
    const { name } = file;
    if (source.only || (isNote(file) && !isHidden(name) && !DRAWING.test(name))) notes.push(file);
    else if (!isHidden(name)) yield ignored(name, "It is no note.");
    else if (isNote(file)) yield ignored(name, "It is hidden, or in the trash.");
  }
  const entries = readNotes(source, notes, {
    read: (file) => readNote(file, { comments: COMMENTS, order: dates }),
    partsOf: async (note) => (await exportedEntries(note, source)) ?? partsOf(note),
  });
  // An exported reply must come after the memo that it answers, whatever their files are called.
  const replies = [];
  for await (const entry of entries) {
    if (entry.type === "memo" && entry.replyTo) replies.push(entry);
    else yield entry;
  }
  yield* replies;
}

function observationsOf(note: Note): NotePart[] {
  const [formerId] = valuesOf(note.properties, "permalink");
  const isObservation = (prose: string): boolean =>
    CATEGORY.test(prose) || (!prose.startsWith("[") && tagsIn(prose).length > 0);
  const parts = sectionsOf(note).flatMap((section) => withEntries(section, isObservation));
  const first = parts.find(
    ({ lines, isOpening }) => textOfLines(lines) !== "" || (isOpening && note.details),
  );
  return parts.map((part) => ({
    ...(part.isEntry ? observation(part, note) : part),
    formerId: part === first ? formerId : undefined,
  }));
}

/** It seldom names its subject, so the note's title leads it. */
function observation(part: NotePart, { title, file }: Note): NotePart {
  const said = textOfLines(part.lines);
  const [lead = "", category] = CATEGORY.exec(said) ?? [];
  return {
    ...part,
    text: `${title ?? stemOf(file.name)}: ${said.slice(lead.length)}`,
    kind: category?.toLowerCase() === "decision" ? "decision" : "fact",
    tags: [...(part.tags ?? []), ...(category ? [category] : [])],
  };
}
