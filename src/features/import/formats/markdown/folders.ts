import { startOf } from "../files.js";
import type { Source, SourceFile } from "../source.js";
import { type Properties, parted } from "./front-matter.js";
import { isNote } from "./note.js";

const SAMPLED_NOTES = 20;
const SAMPLED_BYTES = 4096;

/** Of the source or of a file in it: absolute, with forward slashes. */
export function pathOf({ path, only }: Source, file?: SourceFile): string {
  return path.replaceAll("\\", "/") + (file && !only ? `/${file.name}` : "");
}

export function isHidden(name: string): boolean {
  return /(?:^|\/)\./.test(name);
}

/** Those under a folder, which ends in a slash or is empty, each with its name from there. None is hidden. */
export function notesUnder({ files }: Source, folder = ""): { name: string; file: SourceFile }[] {
  return files
    .filter((file) => isNote(file) && file.name.toLowerCase().startsWith(folder.toLowerCase()))
    .map((file) => ({ name: file.name.slice(folder.length), file }))
    .filter(({ name }) => !isHidden(name));
}

export function hasNotes(source: Source): boolean {
  return notesUnder(source).length > 0;
}

/** For telling formats apart: whether the start of one of the first few notes passes. */
export async function someNote(
  files: readonly SourceFile[],
  passes: (properties: Properties, body: string) => boolean,
): Promise<boolean> {
  for (const file of files.slice(0, SAMPLED_NOTES)) {
    const { properties, body } = await parted((await startOf(file, SAMPLED_BYTES)).replace(/\r\n?/g, "\n"));
    if (passes(properties, body)) return true;
  }
  return false;
}
