import type { Scope } from "../../engine/workplace.js";
import type { Marks } from "./project.js";
import type { TrustedPart } from "./trust/rules.js";

declare module "../../engine/workplace.js" {
  interface Scope {
    /** Its repository or folder, if there is one. */
    checkout(): Checkout | undefined;
    /** The other places whose records a read here sees too. */
    neighbours(): Neighbour[];
  }

  interface Ports {
    readonly checkouts: {
      /** One for each checkout that this home has been written to from. */
      used(): Scope[];
      /** The marks of those whose trust was revoked. What was logged from them is hidden. */
      revoked(): readonly string[];
      /** In the folder at an absolute path. For a file, or what is gone, only in a repository around it. */
      at(path: string): Scope | undefined;
    };
  }
}

export interface Neighbour {
  readonly scope: Scope;
  /** A folder around this one. Only the first with a project counts, and only while this one has none. */
  readonly standsIn?: boolean;
  /** It has this repository as a submodule. */
  readonly encloses?: boolean;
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

/** A page's file as it lies now. */
export interface PageFile {
  /** From the folder, with forward slashes. */
  readonly name: string;
  /** With its byte order mark and line endings. */
  readonly text: string;
  readonly modifiedAt: string;
}

export interface SkippedFile {
  readonly name: string;
  /** Ends the sentence that starts with its name, and gives the next step. */
  readonly reason: string;
}
