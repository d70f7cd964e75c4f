import { personaId } from "../../../memory/index.js";
import { dayIn } from "../../../pages/index.js";
import type { Entry, Importer } from "../entry.js";
import { orUnreadable } from "../files.js";
import type { Source, SourceFile } from "../source.js";
import { labelled, personaOf, profileIn } from "./assistant.js";
import { hasNotes, notesUnder, pathOf } from "./folders.js";
import { textOfLines } from "./lines.js";
import { type Note, type NotePart, readNote, sectionsOf, withEntries } from "./note.js";
import { ignored, readNotes } from "./notebook.js";

const DAILY = /^memory\/\d{4}-\d\d-\d\d[^/]*$/i;
const IDENTITY = /^(?:SOUL|IDENTITY)\.md$/i;
const GENERATED = /^(?:DREAMS\.md$|memory\/dreaming\/)/i;
const INSTRUCTIONS = /^(?:(?:AGENTS|BOOT|BOOTSTRAP|HEARTBEAT)\.md$|skills\/)/i;
const WORKSPACE = /^workspace(?:-[^/]+)?\//;
/** A bullet of the template that was never filled in. */
const BARE_LABEL = /^\*\*[^*]+\*\*:?\s*(?:[_*]*\(.*\)[_*]*)?$/;

export const openclaw: Importer = {
  name: "openclaw",
  places: ["$OPENCLAW_STATE_DIR/workspace*", "~/.openclaw/workspace*"],
  recognises: async (source, isNamed) =>
    workspacesIn(source).length > 0 || (isNamed === true && hasNotes(source)),
  async *read(source) {
    const found = workspacesIn(source);
    for (const folder of found.length > 0 ? found : [""]) yield* readWorkspace(source, folder);
  },
};

/** The source itself, or those in OpenClaw's home. */
function workspacesIn(source: Source): string[] {
  if (source.only) return [];
  const isWorkspace = (folder: string): boolean => {
    const count = (...names: string[]): number =>
      names.filter((name) => source.file(`${folder}${name}.md`)).length;
    const hasDays = notesUnder(source, folder).some(({ name }) => DAILY.test(name));
    const own = count("SOUL", "IDENTITY", "MEMORY", "USER");
    return hasDays ? own > 0 : count("SOUL", "IDENTITY") > 0 && own > 1;
  };
  if (isWorkspace("")) return [""];
  return [...new Set(source.files.flatMap(({ name }) => WORKSPACE.exec(name) ?? []))].filter(isWorkspace);
}

async function* readWorkspace(source: Source, folder: string): AsyncGenerator<Entry> {
  const suffix = /\/workspace(-[^/]+)\/$/.exec(`${pathOf(source)}/${folder}`)?.[1] ?? "";
  const id = personaId(`openclaw${suffix}`);
  const [notes, identity]: [SourceFile[], SourceFile[]] = [[], []];
  for (const { name, file } of notesUnder(source, folder)) {
    if (GENERATED.test(name)) yield ignored(file.name, "OpenClaw generates it from the other notes.");
    else if (INSTRUCTIONS.test(name)) yield ignored(file.name, "It holds instructions or a skill.");
    else (IDENTITY.test(name) ? identity : notes).push(file);
  }
  if (identity[0]) yield* orUnreadable(identity[0], personaIn(identity, id));
  yield* readNotes(source, notes, {
    author: { kind: "agent", id },
    store: id,
    partsOf: (note) => partsOf(note, note.file.name.slice(folder.length).toUpperCase()),
  });
}

async function* personaIn(files: readonly SourceFile[], id: string): AsyncGenerator<Entry> {
  const notes = await Promise.all(files.map((file) => readNote(file)));
  const facts = notes
    .filter(({ file }) => /IDENTITY\.md$/i.test(file.name))
    .flatMap(({ lines }) => lines.flatMap(({ text }) => labelled(text) ?? []));
  const [name = id, emoji] = ["name", "emoji"].map((one) => facts.find(({ label }) => label === one)?.value);
  yield* personaOf(notes, "OpenClaw", { name, emoji });
}

function partsOf(note: Note, name: string): (NotePart | Entry)[] {
  const isOfUser = name === "USER.MD";
  if (!isOfUser && name !== "MEMORY.MD") return sectionsOf(note);
  const parts = sectionsOf(note)
    .flatMap((section) => withEntries(section))
    .map((part) => annotated(part, isOfUser ? ["user"] : []));
  const isFilled = ({ lines }: NotePart): boolean => !BARE_LABEL.test(textOfLines(lines));
  const current = parts.filter(({ steps }) => !steps).flatMap(({ lines }) => lines);
  return [
    ...parts.map((part) =>
      isFilled(part) ? part : ignored(note.file.name, "A line of the template was never filled in."),
    ),
    ...(isOfUser ? profileIn({ ...note, lines: current }) : []),
  ];
}

/** With what its comments say, as in `<!-- observed: 2026-03-01 | status: active -->`. */
function annotated(part: NotePart, tags: readonly string[]): NotePart {
  const said = new Map(
    part.lines
      .flatMap(({ comments }) => comments.flatMap((comment) => comment.slice(4, -3).split("|")))
      .flatMap((field) => labelled(field) ?? [])
      .map(({ label, value = "" }) => [label, value]),
  );
  const [importance, remote] = [said.get("importance"), said.get("project")];
  return {
    ...part,
    kind: part.isEntry ? "fact" : "note",
    // OpenClaw keeps these two files out of chats with other people.
    visibility: "personal",
    tags: [
      ...tags,
      ...(part.tags ?? []),
      ...(said.get("trigger")?.split(",") ?? []),
      ...(importance ? [`importance/${importance}`] : []),
    ],
    at: dayIn(said.get("observed") ?? "") ?? part.at,
    project: remote ? { remote: `https://${remote}`, name: remote.split("/").at(-1) } : undefined,
    steps: said.get("status")?.toLowerCase() === "superseded" ? [{ type: "superseded" }] : undefined,
  };
}
