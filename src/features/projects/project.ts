import type { RecordState } from "../../core/records.js";

/** The signs by which a repository or folder is known again. None of them lasts through everything. */
export interface Marks {
  /**
   * What the disk knows a `.git` folder by, or with the prefix `PLAIN` a folder without git. Such a mark survives
   * a move and a new remote, but not a clone.
   */
  readonly folders: readonly string[];
  /** Remote addresses as `host/path`. A shallow clone has nothing else. */
  readonly remotes: readonly string[];
  /** First commits. */
  readonly roots: readonly string[];
}

export interface Project extends RecordState {
  readonly type: "project";
  readonly name: string;
  /** Every mark it was ever seen with. */
  readonly marks: Marks;
}

export const PLAIN = "plain:";

export const NO_MARKS: Marks = { folders: [], remotes: [], roots: [] };

/**
 * The projects that a checkout belongs to, the one to write to first. There can be several, when
 * two checkouts were used before anything showed that they are one repository.
 */
export function matchProjects(projects: readonly Project[], marks: Marks): Project[] {
  const found = new Set(projects.filter((project) => sameRepository(project.marks, marks)));
  // A Set visits what is added while it is being walked.
  for (const known of found) {
    for (const project of projects) if (sameRepository(project.marks, known.marks)) found.add(project);
  }
  return [...found].toSorted((a, b) => (a.id < b.id ? -1 : 1));
}

/** Whether they are those of a folder without git. */
export function isPlain({ folders, remotes, roots }: Marks): boolean {
  return remotes.length + roots.length === 0 && folders.length > 0 && folders.every(isPlainMark);
}

/**
 * A repository keeps its folder's mark only if that folder was a project before `git init`. Otherwise a clone
 * of a template whose `.git` is made anew would stay the template's project.
 */
export function marksToKeep(seen: Marks, matched: readonly Project[]): Marks {
  const isKnown = (mark: string): boolean => matched.some(({ marks }) => marks.folders.includes(mark));
  if (isPlain(seen)) return seen;
  return { ...seen, folders: seen.folders.filter((mark) => !isPlainMark(mark) || isKnown(mark)) };
}

function isPlainMark(mark: string): boolean {
  return mark.startsWith(PLAIN);
}

export function mergeMarks(a: Marks, b: Marks): Marks {
  return {
    folders: [...new Set([...a.folders, ...b.folders])],
    remotes: [...new Set([...a.remotes, ...b.remotes])],
    roots: [...new Set([...a.roots, ...b.roots])],
  };
}

/** One spelling for the SSH, HTTPS and scp forms of an address, without credentials. None for a path. */
export function remoteMark(url: string): string | undefined {
  const parts =
    /^(?!file:)[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/+(.+)$/i.exec(url) ??
    /^(?:[^/@]+@)?([^/:\\]{2,}):(?!\/\/)\/?(.+)$/.exec(url);
  return parts ? `${parts[1]}/${parts[2]}`.replace(/(?:\.git)?\/*(?:[?#].*)?$/, "").toLowerCase() : undefined;
}

export function repositoryName(remote: string): string {
  return remote.slice(remote.lastIndexOf("/") + 1);
}

export function sameRepository(a: Marks, b: Marks): boolean {
  if (overlap(a.folders, b.folders) || overlap(a.remotes, b.remotes)) return true;
  if (!overlap(a.roots, b.roots)) return false;
  // Projects started from one template share a first commit. A fork or a transfer keeps the name too.
  const unnamed = a.remotes.length === 0 || b.remotes.length === 0;
  return unnamed || overlap(a.remotes.map(repositoryName), b.remotes.map(repositoryName));
}

function overlap(a: readonly string[], b: readonly string[]): boolean {
  return a.some((mark) => b.includes(mark));
}
