import type { Entry, Importer } from "../entry.js";
import { orUnreadable, startOf, textOf } from "../files.js";
import type { Source, SourceFile } from "../source.js";
import { hasNotes, notesUnder, pathOf } from "./folders.js";
import { ignored } from "./notebook.js";

const SHOB_PAGES = ["INDEX", "STATE", "NEXT", "PROJECT", "DECISIONS", "CONVENTIONS", "GLOSSARY"];
const BANK_PAGES = [
  "projectbrief",
  "productContext",
  "activeContext",
  "systemPatterns",
  "techContext",
  "progress",
  "decisionLog",
];

export const shob: Importer = {
  name: "shob",
  openToAgents: true,
  places: ["./.shob/memory"],
  recognises: async (source, isNamed) =>
    (await shobFolder(source)) !== undefined || (isNamed === true && holdsPage(source, SHOB_PAGES)),
  async *read(source) {
    yield* pagesOf(notesUnder(source, await shobFolder(source)));
  },
};

/** Cline's and Roo's. */
export const memoryBank: Importer = {
  name: "memory-bank",
  openToAgents: true,
  places: ["./memory-bank"],
  recognises: async (source, isNamed) =>
    bankFolder(source) !== undefined || (isNamed === true && holdsPage(source, BANK_PAGES)),
  async *read(source) {
    const folder = bankFolder(source);
    // Roo may keep the brief in the repository's root.
    const brief = folder && !source.file(`${folder}projectbrief.md`) && source.file("projectbrief.md");
    yield* pagesOf([...notesUnder(source, folder), ...(brief ? [{ name: brief.name, file: brief }] : [])]);
  },
};

async function shobFolder(source: Source): Promise<string | undefined> {
  if (source.only) return undefined;
  if (notesUnder(source, ".shob/memory/").length > 0) return ".shob/memory/";
  for (const folder of ["", "memory/"]) {
    const index = source.file(`${folder}INDEX.md`);
    const count = countIn(source, folder, SHOB_PAGES);
    const isNamed = `${pathOf(source)}/${folder}`.endsWith("/.shob/memory/");
    const isIndexed = index !== undefined && /^\s*# Memory Index\b/i.test(await startOf(index));
    const hasSnapshots = countIn(source, folder, ["STATE", "NEXT"]) === 2;
    if ((isNamed && count > 0) || (isIndexed && count > 1) || (hasSnapshots && count > 2)) return folder;
  }
  return undefined;
}

function bankFolder(source: Source): string | undefined {
  if (source.only) return undefined;
  if (notesUnder(source, "memory-bank/").length > 0) return "memory-bank/";
  const needed = /\/memory-bank$/i.test(pathOf(source)) ? 1 : 2;
  return countIn(source, "", BANK_PAGES) >= needed ? "" : undefined;
}

function holdsPage(source: Source, pages: readonly string[]): boolean {
  return hasNotes(source) && countIn(source, "", pages) > 0;
}

function countIn(source: Source, folder: string, pages: readonly string[]): number {
  return pages.filter((page) => source.file(`${folder}${page}.md`)).length;
}

async function* pagesOf(notes: readonly { name: string; file: SourceFile }[]): AsyncGenerator<Entry> {
  async function* pageOf(name: string, file: SourceFile): AsyncGenerator<Entry> {
    const text = await textOf(file);
    yield text.trim() === ""
      ? ignored(file.name, "The page is empty.")
      : { type: "page", place: file.name, name, text, at: file.modifiedAt };
  }
  for (const { name, file } of notes) yield* orUnreadable(file, pageOf(name, file));
}
