import type { Need } from "./needs.js";

/** What an operation asks of the client in a home that uses a server. */
export interface RemoteRules {
  /** What the server is sure to ask for, which is then sent with the first request. */
  readonly needs?: readonly Need[];
  /** Outside git, the server is told the working directory. */
  readonly sendsFolder?: boolean;
  /** Its `files` are looked up, in the neighbouring projects too, and not anchored. */
  readonly looksUpFiles?: boolean;
  /** It anchors a memory anew, so the server is told the new hashes of its files. */
  readonly sendsHashes?: boolean;
  /** Someone waits for it, so checking files may take only a moment. */
  readonly hurried?: boolean;
  /** Afterwards the hooks' notes on this machine are dropped, since they may quote what it erased. */
  readonly erases?: boolean;
}
