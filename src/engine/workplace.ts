import { localOnly } from "../core/errors.js";
import type { EventSource } from "../core/events.js";
import type { Folder } from "../machine/folder.js";
import type { UnfinishedCall } from "../machine/unfinished.js";

// How a handler reaches the caller's machine. A feature adds what it needs to `Scope` or `Ports`, in its own
// `port.ts`, and the compiler then asks for that in `adapters/local/` and in the server.

/** Where one call is made. Its project is settled once, so a conversation that moves on meanwhile does not split the call. */
export interface Scope {
  source(): EventSource | undefined;
  /** Typed paths start at the caller's working directory. */
  absolute(path: string): string;
}

/** What is the same for every call. */
export interface Ports {
  readonly files: Files;
}

export interface Files {
  /** The home's folder. Absent on a server. */
  readonly home?: string;
  /** No name, and no link, may lead out of `boundary`, which is the folder itself unless given. */
  folderAt(path: string, boundary?: string): Promise<Folder>;
  /** Drops what hooks noted of recent conversations, which may quote a text that is being purged. */
  dropHookNotes(): void;
  /** Absent on a server. */
  readonly unfinishedCall?: () => Promise<UnfinishedCall>;
}

/** What a host gives a service. */
export interface Workplace {
  readonly ports: Ports;
  /** The files that a call's input names may decide its project. Without an input the working directory does. */
  scopeFor(input?: Readonly<Record<string, unknown>>): Scope;
}

export function withPorts(workplace: Workplace, ports: Partial<Ports>): Workplace {
  return { ...workplace, ports: { ...workplace.ports, ...ports } };
}

export function homeOf({ ports }: { readonly ports: Ports }): string {
  if (ports.files.home === undefined) throw localOnly("That");
  return ports.files.home;
}
