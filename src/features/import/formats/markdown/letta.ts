import type { Entry, Importer } from "../entry.js";
import type { Source, SourceFile } from "../source.js";
import { personaOf, profileIn } from "./assistant.js";
import { notesUnder, pathOf, someNote } from "./folders.js";
import { withoutIndex } from "./index-lines.js";
import { type Note, type NotePart, readNote, sectionsOf } from "./note.js";
import { ignored, readNotes } from "./notebook.js";

const PERSONA = /^(?:system\/)?persona\.md$/i;
const HUMAN = /^(?:system\/)?human(?:\.md$|\/)/i;
const AGENT = /\/(?:agents|memfs)\/(?:agent-)?(?:local-)?([\da-z]{1,8})[^/]*\/memory$/i;
/** They say what a file is for, and nothing of what it holds. */
const ABOUT_THE_FILE = ["description", "read_only", "limit", "name"];

/** One agent's MEMFS, in either layout. */
export const letta: Importer = {
  name: "letta",
  places: ["~/.letta/agents/*/memory", "~/.letta/lc-local-backend/memfs/*/memory"],
  async recognises(source, isNamed) {
    const notes = notesUnder(source);
    if (source.only || isNamed) return isNamed === true && notes.length > 0;
    if (notes.length > 0 && /\/\.letta\/.*\/memory$/.test(pathOf(source))) return true;
    if (source.file("system/persona.md") || (source.file("persona.md") && source.file("MEMORY.md")))
      return true;
    return someNote(
      notes.filter(({ name }) => name.startsWith("system/") && HUMAN.test(name)).map(({ file }) => file),
      (properties) => properties.has("description"),
    );
  },
  async *read(source) {
    const id = ["letta", ...(AGENT.exec(pathOf(source))?.slice(1) ?? [])].join("-").toLowerCase();
    const files: SourceFile[] = [];
    for (const { name, file } of notesUnder(source)) {
      if (/^skills\//i.test(name)) yield ignored(name, "It holds instructions or a skill.");
      else files.push(file);
    }
    yield* readNotes(source, files, {
      author: { kind: "agent", id },
      store: id,
      read: (file) => readNote(file, { unsaid: ABOUT_THE_FILE }),
      partsOf: (note) => partsOf(note, id, source),
    });
  },
};

function partsOf(note: Note, id: string, source: Source): (NotePart | Entry)[] {
  const { name } = note.file;
  if (PERSONA.test(name)) return personaOf([note], "Letta", { name: id });
  if (!HUMAN.test(name)) return withoutIndex(note, source);
  return [...sectionsOf({ ...note, tags: [...note.tags, "user"] }), ...profileIn(note)];
}
