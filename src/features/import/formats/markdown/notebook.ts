import { digest } from "../../../../core/digest.js";
import { LIMITS } from "../../../../core/limits.js";
import { defined } from "../../../../core/objects.js";
import { clip, normalized, oneLine } from "../../../../core/text.js";
import { speaksAlone } from "../../../pages/index.js";
import type { Entry, MemoryEntry } from "../entry.js";
import { orUnreadable } from "../files.js";
import { spotKey } from "../ids.js";
import { piecesWithin } from "../pieces.js";
import type { Source, SourceFile } from "../source.js";
import { pathOf } from "./folders.js";
import { valuesOf } from "./front-matter.js";
import { isBlank, linksIn, tagsIn, textOfLines } from "./lines.js";
import { NoteLinks } from "./links.js";
import { type Note, type NotePart, readNote, stemOf } from "./note.js";

/** How one tool's notes are read. */
export interface Habits extends Pick<MemoryEntry, "author" | "project"> {
  /** Tells two stores of the tool apart, where the same words in both are two memories. */
  readonly store?: string;
  readonly read?: (file: SourceFile) => Promise<Note>;
  /** An entry among the parts passes as it is. */
  partsOf(note: Note): readonly (NotePart | Entry)[] | Promise<readonly (NotePart | Entry)[]>;
}

/** A label of this many characters is within the limit on bytes. */
const LONGEST_LABEL = LIMITS.labelBytes >> 2;
/** A shorter text of a word or two, such as "Done", means something only together with its note and heading. */
const SELF_CONTAINED = 24;

/** The memories in some notes, and then the links between them. */
export async function* readNotes(
  source: Source,
  files: readonly SourceFile[],
  habits: Habits,
): AsyncGenerator<Entry> {
  const links = new NoteLinks();
  const keyOf = counter();
  async function* entriesOf(file: SourceFile): AsyncGenerator<Entry> {
    const note = await (habits.read ?? readNote)(file);
    const reading = {
      note,
      habits,
      keyOf,
      spotOf: counter(),
      path: pathOf(source, file),
      link: links.add(note),
    };
    const entries = (await habits.partsOf(note)).flatMap((part) =>
      part.type === undefined ? memoriesOf(part, reading) : [part],
    );
    if (entries.length > 0) yield* entries;
    else if (speaksAlone(note.title ?? ""))
      yield* memoriesOf({ headings: [], lines: [], text: note.title }, reading);
    else yield ignored(file.name, "The note is empty.");
  }
  for (const file of files) yield* orUnreadable(file, entriesOf(file));
  yield* links.entries();
}

interface Reading {
  readonly note: Note;
  readonly habits: Habits;
  readonly path: string;
  readonly keyOf: (value: unknown) => string;
  readonly spotOf: (value: unknown) => string;
  readonly link: ReturnType<NoteLinks["add"]>;
}

function memoriesOf(part: NotePart, { note, habits, path, keyOf, spotOf, link }: Reading): Entry[] {
  const { headings, lines, isEntry, formerId, steps } = part;
  const { file, title, day } = note;
  const place = `${file.name}, line ${lines.find((line) => !isEntry || !isBlank(line))?.number ?? 1}`;
  const [heading = "", details] = [headings.at(-1), part.isOpening ? note.details : ""];
  const said = [part.text ?? textOfLines(lines), details].filter(Boolean).join("\n\n");
  const text = said || (speaksAlone(heading) ? heading : "");
  if (text === "") return heading ? [ignored(place, "A heading has nothing under it.")] : [];
  const prose = lines.map((line) => line.prose).join("\n");
  const tags = new Set([...note.tags, ...(part.tags ?? []), ...tagsIn(prose)].map(label));
  const fields = {
    kind: part.kind ?? "note",
    title: label([title ?? stemOf(file.name), ...headings].filter(Boolean).join(" › ")),
    tags: [...tags].filter(Boolean).slice(0, LIMITS.listItems),
    source: file.name,
  };
  const opening = isEntry ? openingOf(textOfLines(lines)) : null;
  return piecesWithin(text).map((piece, index): Entry => {
    // The record goes by its words, so that it is known again in a renamed note or a moved folder.
    const words = normalized(oneLine(piece));
    const isScrap = words.length < SELF_CONTAINED && !speaksAlone(words);
    const key = keyOf([habits.store, day, words, isScrap && [title, headings]]);
    link(key, heading, index === 0 ? linksIn(`${prose}\n${details}`) : [], place);
    return defined({
      type: "memory",
      place,
      key,
      // The memory's own key goes by its spot, so that new words there retire the old.
      fields: {
        ...fields,
        text: piece,
        key: spotKey(spotOf([path, headings, opening])),
      },
      follows: true,
      at: part.at ?? note.at,
      author: habits.author,
      project: part.project ?? habits.project,
      formerId: index === 0 ? formerId : undefined,
      steps,
      visibility: isPrivate(note) ? "private" : part.visibility,
    });
  });
}

function isPrivate({ properties }: Note): boolean {
  const says = (name: string, words: RegExp): boolean =>
    valuesOf(properties, name).some((value) => words.test(value));
  return says("private", /^(?:true|yes|1)$/i) || says("visibility", /^(?:private|confidential|secret)$/i);
}

/** Gives a digest that differs each time that it is asked for the same value, and in the same way in every run. */
function counter(): (value: unknown) => string {
  const counts = new Map<string, number>();
  return (value) => {
    const first = digest(value);
    const count = counts.get(first) ?? 0;
    counts.set(first, count + 1);
    return count === 0 ? first : digest([first, count]);
  };
}

/** An entry has no heading of its own, so it is known by its label or its first two words. */
function openingOf(text: string): string {
  return text.toLowerCase().split(":", 1)[0]!.split(/\s+/, 2).join(" ");
}

function label(text: string): string {
  return clip(oneLine(text), LONGEST_LABEL);
}

export function ignored(place: string, reason: string): Entry {
  return { type: "ignored", place, reason };
}
