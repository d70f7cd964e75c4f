import type { Actor } from "../../../core/actors.js";
import { digest } from "../../../core/digest.js";
import { invalidField } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import type { RecordState } from "../../../core/records.js";
import { normalized, quote } from "../../../core/text.js";
import type { PageFile } from "../../projects/index.js";

/** From the top of a checkout. */
export const OWN_FOLDER = ".rookery/memory";
export const SHOB_FOLDER = ".shob/memory";

export const INDEX = "INDEX.md";
export const STATE = "STATE.md";
export const NEXT = "NEXT.md";
export const DECISIONS = "DECISIONS.md";

/** In the order that a brief shows them. */
export const ALWAYS_LOADED: readonly string[] = [STATE, NEXT, INDEX];

/** The log's copy of a page. The file is the truth. */
export interface LoggedPage extends RecordState, PageFile {
  readonly type: "page";
  readonly project: string;
  readonly status: "current" | "removed" | "purged";
  /** Absent where the file was edited, since that does not show by whom. */
  readonly author?: Actor;
  /** The folder mark of the checkout that this version, or the purge, came from. */
  readonly checkout?: string;
  /** The id of this version's event, and the home that wrote it. */
  readonly event: string;
  readonly origin: string;
  /** Of the latest versions and of each checkout's last, the oldest first. */
  readonly traces?: readonly Trace[];
  /** The size of the patches since its text was last logged whole. */
  readonly patched?: number;
  readonly erased?: Erased;
}

/** What a purge keeps of the lines that it erased. */
export interface Erased extends LineHashes {
  readonly pairs?: LineHashes;
  readonly phrases?: LineHashes;
}

/** Short hashes of some texts. */
export interface LineHashes {
  /** Each mark is below this. */
  readonly range: number;
  readonly marks: readonly number[];
}

/** Enough of a version to know its text again. */
export interface Trace {
  readonly version: number;
  readonly checksum: string;
  readonly checkout?: string;
  /** The home that logged it, if that was with 0.1.0, which asked for no trust. */
  readonly trustedIn?: string;
}

/** Equal for names that are one file on a disk that ignores case. */
export function pageKey(name: string): string {
  return normalized(name).toLowerCase();
}

export function named<Item extends { readonly name: string }>(
  items: readonly Item[],
  name: string,
): Item | undefined {
  return items.find((item) => pageKey(item.name) === pageKey(name));
}

/** The same in every home. Nothing undoes a purge, so a page starts a new record after each. */
export function pageRecordId(project: string, name: string, purges: number): string {
  return `page:${digest([project, pageKey(name), purges])}`;
}

export function looksLikePage(name: string): boolean {
  return /\.md$/i.test(name.trim());
}

export function isPageName(name: string): boolean {
  return looksLikePage(name) && staysInside(name);
}

function staysInside(name: string): boolean {
  const parts = name.split("/");
  return (
    parts.length <= LIMITS.pages.depth &&
    parts.every((part) => /^[^.\p{Cc}:\\][^\p{Cc}:\\]{0,79}$/u.test(part))
  );
}

/** `STATE` and `state.md` name one page. No name leads out of the folder. */
export function readPageName(typed: string): string {
  const name = typed.trim().replaceAll("\\", "/");
  if (!staysInside(name)) {
    throw invalidField(
      "name",
      `is not a page's name: ${quote(typed)}`,
      `Give one like STATE or topics/billing.md, of at most ${LIMITS.pages.depth} parts and 80 characters each.`,
    );
  }
  return looksLikePage(name) ? name : `${name}.md`;
}
