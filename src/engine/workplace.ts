import type { EventSource } from "../core/events.js";
import type { Recall } from "../core/usage.js";
import type { Worker } from "../core/worker.js";
import type { HomeFiles } from "../features/home/files/port.js";
import type { OpenSource } from "../features/import/formats/source.js";
import type { FileAnchor } from "../features/memory/rules/memory.js";
import type { PageFile } from "../features/pages/rules/page.js";
import type { Survey } from "../features/pages/rules/scaffold.js";
import type { Marks } from "../features/projects/project.js";
import type { TrustedPart } from "../features/projects/trust/rules.js";
import type { Models } from "../features/recall/semantic/port.js";
import type { Folder } from "../machine/folder.js";
import type { UnfinishedCall } from "../machine/unfinished.js";

/** What depends on the project that a call is about. */
export interface ProjectSide {
  /** Its repository or folder, if there is one. */
  checkout(): Checkout | undefined;
  /** The other places whose records a read here sees too. */
  neighbours(): Neighbour[];
  source(): EventSource | undefined;
  worker(): Worker;
  /** A path from the project's root, and what lies there. Nothing for one outside the project. */
  inProject(path: string): { path: string; kind?: "file" | "folder" } | undefined;
  anchor(path: string): Promise<FileAnchor>;
  /** The paths that an anchor of this file may have. The file need not exist. */
  anchorPaths(path: string): string[];
  /** After `patienceMs` it stops looking for renames, and a missing file is gone. */
  anchorCheck(patienceMs?: number): Promise<AnchorCheck>;
  /** Without the project's while that waits for trust. */
  personaFolders(): Promise<{ home: Folder; project?: Folder }>;
}

export interface Neighbour {
  readonly workplace: ProjectSide;
  /** A folder around this one. Only the first with a project counts, and only while this one has none. */
  readonly standsIn?: boolean;
  /** It has this repository as a submodule. */
  readonly encloses?: boolean;
}

export interface NamedFiles {
  /** As they were typed. */
  readonly paths: readonly string[];
  /** The call saves outside any project. */
  readonly global: boolean;
}

/** The caller's side of the machine: the working directory and its files. */
export interface Workplace extends ProjectSide {
  /** Absent where the working directory alone decides the project. */
  readonly forCall?: (named: NamedFiles) => ProjectSide;
  readonly recallNotes: RecallNotes;
  absolute(path: string): string;
  /** The folders of pages in a project's checkouts, as far as this machine has seen them. */
  pageFolders(marks: Marks): PageFolder[];
  /** The marks of the checkouts whose trust was revoked. What was logged from them is hidden. */
  revokedCheckouts(): readonly string[];
  /** One for each checkout that this home has been written to from. */
  checkouts(): Workplace[];
  /** Absent for a caller that must never load one. */
  readonly models?: () => Promise<Models>;
  /** Absent where there are none. */
  readonly views?: () => Promise<ViewFolders>;
  /** No name, and no link, may lead out of `boundary`, which is the folder itself unless given. */
  folderAt(path: string, boundary?: string): Promise<Folder>;
  /** Drops what hooks noted of recent conversations, which may quote a text that is being purged. */
  dropHookNotes(): void;
  /** Removes the copies of its source that a killed import left. Absent on a server. */
  dropLeftCopies?(): Promise<void>;
  /** The entries of an export, or nothing if the file is a database. */
  readExport(path: string): Promise<AsyncIterable<ExportEntry> | undefined>;
  /** Absent on a server. */
  readonly homeFiles?: () => Promise<HomeFiles>;
  /** Absent on a server. */
  readonly unfinishedCall?: () => Promise<UnfinishedCall>;
  /** Absent on a server. */
  readonly surroundings?: () => Promise<Surroundings>;
}

/** The rest of this machine, as an import needs it. */
export interface Surroundings {
  open(path: string): Promise<OpenSource>;
  /** In the folder at an absolute path. For a file, or what is gone, only in a repository around it. */
  workplaceAt(path: string): Workplace | undefined;
  folderOfSlug(slug: string): string | undefined;
  /** What is there of one of an importer's `places`. */
  pathsLike(place: string): string[];
  /** A file of JSON Lines, which must not exist yet. */
  newReport(path: string): { readonly add: (row: object) => void; close(): void };
}

export interface Checkout {
  readonly name: string;
  readonly hasGit: boolean;
  /** The marks that are quick to read. None if the checkout is new or has moved: ask for all. */
  knownFolders(): string[] | undefined;
  /** All of them. This may run git. */
  marks(): Promise<Marks>;
  /** Tells this machine that something is being saved here. */
  readonly noteUse?: () => void;
  /** The main checkout's, also from a worktree. */
  pages(): PageFolder;
  /** What waits there for a human's trust. */
  untrusted(): readonly TrustedPart[];
  /** These three are absent where the checkout is another machine's. */
  readonly setTrust?: (trusted: boolean) => void;
  /** Trusts it as one that 0.1.0 used, unless a human has decided since. */
  readonly inheritTrust?: () => void;
  /** For files that Rookery is to write into a folder such as `.rookery/personas`, which then need no trust. */
  readonly makeFolder?: (name: string, root?: string) => void;
  survey(): Promise<Survey>;
  /** How many commits were made since STATE was saved at this time, or was last committed. */
  commitsAfter(time: string): Promise<number>;
  /** Whether git sees the pages. Given `wanted`, it first edits `.git/info/exclude` to that end. */
  tracking(wanted?: "track" | "hide"): Promise<boolean>;
}

/** Nothing where it cannot be told from here. */
export type AnchorCheck = (anchor: FileAnchor) => Promise<AnchorState | undefined>;

export interface AnchorState {
  /** Where the file is now. */
  readonly path: string;
  readonly state: "same" | "changed" | "gone";
  readonly hash?: string;
}

/** The recalls that are not in the log yet. No method fails. */
export interface RecallNotes {
  add(recall: Recall): void;
  /** All, or those that gave one of these memories. */
  read(ids?: readonly string[]): Recall[];
  bytes(): number;
  clear(): void;
}

export interface PageFolder {
  readonly path: string;
  /** Its checkout's folder mark. */
  readonly checkout: string;
  readonly exists: boolean;
  /** For a human's trust. Until then it reads as empty, and refuses changes. */
  readonly waits: boolean;
  /** A human trusts its checkout. Not known on a server. */
  readonly trusted?: boolean;
  /** It is another tool's, or a link out of the checkout, so it is read only after `project on`. */
  readonly needsConsent: boolean;
  read(): { files: PageFile[]; skipped: SkippedFile[] };
  /** For a purge to name: what a killed write may have left beside a page. Absent on a server. */
  draftsOf?(name: string): string[];
  /** All at once or not at all. It creates the folder if need be. */
  write(name: string, text: string): Promise<void>;
  remove(name: string): void;
}

export interface SkippedFile {
  readonly name: string;
  /** Ends the sentence that starts with its name, and gives the next step. */
  readonly reason: string;
}

/** The agents' generated files in the home. */
export interface ViewFolders {
  /** How far the log had got when they were last all written. */
  lastMark(): ViewMark | undefined;
  saveMark(mark: ViewMark): void;
  /** Whether the agent's folder has been written before. */
  isStarted(agent: string): boolean;
  /** With `distrust`, it compares each file itself and not what the manifest says of it. */
  write(agent: string, views: ViewFiles, distrust: boolean): ViewFailure[];
}

export interface ViewMark {
  readonly origin: string;
  readonly rules: number;
  readonly sequence: number;
  readonly time: number;
}

export interface ViewFiles {
  /** From name to text. */
  readonly files: ReadonlyMap<string, string>;
  /** The folders that are given whole: any other generated file in them is removed. */
  readonly folders: readonly string[];
}

export interface ViewFailure {
  readonly agent?: string;
  readonly path: string;
  readonly problem: string;
}

export interface ExportEntry {
  /** Such as "line 12". */
  readonly place: string;
  /** Absent where it is not JSON. */
  readonly value?: unknown;
}
