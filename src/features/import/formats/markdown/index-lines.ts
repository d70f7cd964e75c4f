import type { Entry } from "../entry.js";
import type { Source } from "../source.js";
import { linksIn, type NoteLine } from "./lines.js";
import { type Note, type NotePart, sectionsOf, stemOf } from "./note.js";
import { ignored } from "./notebook.js";

const INDEX_LINE = /^\s*(?:[-*+]\s+)?(?:\*\*)?\[[^[\]]*\]\([^()]+\.md\)(?:\*\*)?/i;

/**
 * A note's sections, without the lines of a `MEMORY.md` that only sum up another file. If that file is gone,
 * its summary is all that is left, and stays.
 */
export function withoutIndex(note: Note, source: Source): (NotePart | Entry)[] {
  const { name } = note.file;
  if (stemOf(name).toUpperCase() !== "MEMORY") return sectionsOf(note);
  const isIndex = ({ prose }: NoteLine): boolean => {
    const link = INDEX_LINE.exec(prose)?.[0];
    if (link === undefined) return false;
    const target = name.slice(0, name.lastIndexOf("/") + 1) + linksIn(link)[0]?.replace(/^\.\//, "");
    return prose.trim() === link.trim() || source.file(target) !== undefined;
  };
  return [
    ...sectionsOf({ ...note, lines: note.lines.filter((line) => !isIndex(line)) }),
    ...note.lines
      .filter(isIndex)
      .map(({ number }) => ignored(`${name}, line ${number}`, "It is a line of the index.")),
  ];
}
