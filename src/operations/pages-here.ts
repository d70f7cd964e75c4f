import { choiceOf, projectsWithout, type Settings, settingsRecordId } from "../agents/settings.js";
import { RookeryError } from "../core/errors.js";
import type { Selection } from "../core/selection.js";
import { erasedLines } from "../pages/erased.js";
import { wasIn } from "../pages/holding.js";
import { type LoggedPage, named, type PageFile, pageKey } from "../pages/page.js";
import type { Snapshot } from "../store/port.js";
import { findStates, stateOf } from "./find.js";
import type { Context } from "./operation.js";
import { projectsHere } from "./scope.js";
import type { Checkout, PageFolder, SkippedFile } from "./workplace.js";

/** Project memory in the working directory: the files, and the log's copies of them. */
export interface PagesHere {
  readonly folder: PageFolder;
  readonly projects: readonly string[];
  /** The person switched it off. */
  readonly off: boolean;
  /** The folder is there and in use. Otherwise it is not read, and there are no files. */
  readonly on: boolean;
  readonly files: readonly PageFile[];
  readonly skipped: readonly SkippedFile[];
  /** Those of the skipped files that still have what was purged in another checkout. */
  readonly heldBack: readonly PageFile[];
  /** In every status. */
  readonly logged: readonly LoggedPage[];
}

export async function settingsOf({ principal }: Context, snapshot: Snapshot): Promise<Settings | undefined> {
  return principal.person === undefined ? undefined : stateOf(snapshot, settingsRecordId(principal.person));
}

export function isInUse(folder: PageFolder, choice: { readonly on: boolean } | undefined): boolean {
  return folder.exists && (choice?.on ?? !folder.needsConsent);
}

export async function pagesHere(
  context: Context,
  snapshot: Snapshot,
  checkout: Checkout,
): Promise<PagesHere> {
  const projects = (await projectsHere(context, snapshot)).map(({ id }) => id);
  const choice = choiceOf(await settingsOf(context, snapshot), "project-memory", projects);
  const folder = checkout.pages();
  const on = isInUse(folder, choice);
  return withoutPurged({
    folder,
    projects,
    off: choice?.on === false,
    on,
    ...(on ? folder.read() : { files: [], skipped: [] }),
    heldBack: [],
    logged: await findStates<LoggedPage>(snapshot, { reader: context.principal, types: ["page"], projects }),
  });
}

/** A file is not read while it has purged lines, until its checkout has logged the page anew. */
function withoutPurged(here: PagesHere): PagesHere {
  if (!here.logged.some(({ erased }) => erased)) return here;
  const { checkout } = here.folder;
  const found = here.files.flatMap((file) => {
    const page = loggedAs(here, file.name);
    // Where the purge was made, the file is as its human wants it.
    const purges = purgesOf(here, file.name).filter((purge) => purge.checkout !== checkout);
    if (purges.length === 0 || (page && wasIn(page, checkout))) return [];
    const lines = erasedLines(purges, file.text, currentText(here, file.name));
    return lines.length > 0 ? [{ file, lines }] : [];
  });
  const heldBack = found.map(({ file }) => file);
  const reasons = found.map(({ file, lines }) => ({
    name: file.name,
    reason: `is not read, since it still has purged text, first in line ${lines[0]}. Take that out, or delete the file.`,
  }));
  const files = here.files.filter((file) => !heldBack.includes(file));
  return { ...here, files, heldBack, skipped: [...here.skipped, ...reasons] };
}

export function purgesOf({ logged }: PagesHere, name: string): LoggedPage[] {
  return logged.filter((page) => page.status === "purged" && pageKey(page.name) === pageKey(name));
}

export function currentText(here: PagesHere, name: string): string | undefined {
  const page = loggedAs(here, name);
  return page?.status === "current" ? page.text : undefined;
}

/** The record that a page's next version goes to. */
export function loggedAs({ logged }: PagesHere, name: string): LoggedPage | undefined {
  const inStatus = (status: string): LoggedPage[] => logged.filter((page) => page.status === status);
  return named(inStatus("current"), name) ?? named(inStatus("removed"), name);
}

/** A clone without the folder still has what the project's other checkouts logged. */
export function readablePages({ on, off, files, logged }: PagesHere): readonly PageFile[] {
  return on || off ? files : logged.filter(({ status }) => status === "current");
}

/** Why the log has pages and the checkout no folder, and what to do. It follows the folder's path. */
export function absenceOf(here: PagesHere): string | undefined {
  if (here.folder.exists || readablePages(here).length === 0) return undefined;
  const wasHere = here.logged.some(({ traces }) =>
    traces?.some(({ checkout }) => checkout === here.folder.checkout),
  );
  return wasHere
    ? "is gone, so the pages are read from the log. `rookery project on` writes them back, and `rookery project off` hides them."
    : "is not there: the pages are from another checkout. `rookery project on` writes them here.";
}

/** Widens a selection of memories to the sections of pages, except where project memory is off. */
export async function withSections(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
): Promise<Selection> {
  const projects = projectsWithout(await settingsOf(context, snapshot), "project-memory");
  return { ...selection, types: ["memory", "section"], except: { type: "section", projects } };
}

export function requireCheckout({ workplace }: Context): Checkout {
  const checkout = workplace.checkout();
  if (checkout) return checkout;
  throw new RookeryError(
    "invalid_input",
    "There is no project here: your home folder and a root are none.",
    "Go to the project's folder. With the library, give `cwd`.",
  );
}
