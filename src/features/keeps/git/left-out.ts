import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../../core/digest.js";
import { type Marks, matchProjects, type Project, repositoryName } from "../../projects/index.js";
import { readJsonFile } from "./keep.js";
import { LEFT_OUT_FOLDER, ownFolder } from "./layout.js";

// The projects that a keep leaves out are noted in the keep, so that every machine honours them. A note has only
// digests of the project's marks, and a file of its own, so that no merge can lose it.

const storedMarks = z.object({
  folders: z.array(z.string()),
  remotes: z.array(z.string()),
  roots: z.array(z.string()),
});

export interface LeftOutNote {
  readonly file: string;
  /** What it stands for in this home, which may be nothing. */
  readonly projects: readonly Project[];
}

export function leavesOutAny(folder: string): boolean {
  return noteFiles(folder).length > 0;
}

export function leftOutNotes(folder: string, all: readonly Project[]): LeftOutNote[] {
  const disguised = all.map((project) => ({ ...project, marks: digestsOf(project.marks) }));
  return noteFiles(folder).map((file) => {
    const marks = readJsonFile(file, storedMarks, "Remove it, and leave that project out again.");
    const ids = matchProjects(disguised, marks).map(({ id }) => id);
    return { file, projects: all.filter(({ id }) => ids.includes(id)) };
  });
}

export function leaveOut(folder: string, marks: Marks): void {
  const text = JSON.stringify(digestsOf(marks));
  writeFileSync(join(ownFolder(folder, LEFT_OUT_FOLDER), `${digest(text)}.json`), text);
}

export function letIn(folder: string, all: readonly Project[], id: string): void {
  for (const { file, projects } of leftOutNotes(folder, all))
    if (projects.some((project) => project.id === id)) rmSync(file);
}

function noteFiles(folder: string): string[] {
  const notes = join(folder, LEFT_OUT_FOLDER);
  const names = existsSync(notes) ? readdirSync(notes) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => join(notes, name));
}

/** They match each other as the marks themselves do, for which an address keeps its repository's name apart. */
function digestsOf({ folders, remotes, roots }: Marks): Marks {
  return {
    folders: folders.map((mark) => digest(mark)),
    remotes: remotes.map((mark) => `${digest(["address", mark])}/${digest(repositoryName(mark))}`),
    roots: roots.map((mark) => digest(["root", mark])),
  };
}
