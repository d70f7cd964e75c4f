import type { Selection } from "../../core/selection.js";
import { findStates } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import {
  allProjects,
  type Checkout,
  isInUse,
  type PageFile,
  type PageFolder,
  placesInScope,
  projectsHere,
  projectsWithout,
  requireCheckout,
  type SkippedFile,
  settingsOf,
  switchOf,
  untrusted,
} from "../projects/index.js";
import { erasedLines } from "./rules/erased.js";
import { wasIn } from "./rules/holding.js";
import { type LoggedPage, named, pageKey } from "./rules/page.js";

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
  /** The marks of the checkouts whose trust was revoked. */
  readonly revoked: readonly string[];
}

export async function pagesHere(
  context: Context,
  snapshot: Snapshot,
  checkout: Checkout,
): Promise<PagesHere> {
  const projects = (await projectsHere(context, snapshot)).map(({ id }) => id);
  const choice = switchOf(await settingsOf(context, snapshot), "project-memory", projects);
  const logged = await findStates<LoggedPage>(snapshot, {
    reader: context.principal,
    types: ["page"],
    projects,
  });
  const folder = await folderOf(snapshot, checkout, logged);
  const on = isInUse(folder, choice);
  return withoutPurged({
    folder,
    projects,
    off: choice?.on === false,
    on,
    ...(on ? folder.read() : { files: [], skipped: [] }),
    heldBack: [],
    revoked: context.ports.checkouts.revoked(),
    logged,
  });
}

/** The log may show that this home used a checkout with 0.1.0. */
async function folderOf(
  snapshot: Snapshot,
  checkout: Checkout,
  logged: readonly LoggedPage[],
): Promise<PageFolder> {
  const folder = checkout.pages();
  if (!folder.waits) return folder;
  const { origin } = await snapshot.head();
  const wasUsed = ({ traces = [] }: LoggedPage): boolean =>
    traces.some((trace) => trace.trustedIn === origin && trace.checkout === folder.checkout);
  if (!logged.some(wasUsed)) return folder;
  checkout.inheritTrust?.();
  return checkout.pages();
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
export function readablePages(here: PagesHere): readonly PageFile[] {
  return here.on || here.off || here.folder.waits ? here.files : currentPages(here);
}

export function currentPages(here: PagesHere): LoggedPage[] {
  return here.logged.filter((page) => page.status === "current" && !isRevoked(here, page));
}

/** Whether a version came from another checkout, which a human has since stopped trusting. */
export function isRevoked({ revoked, folder }: PagesHere, { checkout = "" }: { checkout?: string }): boolean {
  return checkout !== folder.checkout && revoked.includes(checkout);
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

/** Widens a selection of memories to the sections of pages, except those that are hidden. */
export async function withSections(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
): Promise<Selection> {
  const except = await untrustedSections(context, snapshot);
  const off = projectsWithout(await settingsOf(context, snapshot), "project-memory");
  return {
    ...selection,
    types: ["memory", "section"],
    except: { ...except, projects: [...except.projects, ...off] },
  };
}

/** A checkout whose pages wait shows none from the log either: another clone may have logged those same files. */
export async function untrustedSections(
  context: Context,
  snapshot: Snapshot,
): Promise<Required<Selection>["except"]> {
  const places = await placesInScope(await allProjects(context, snapshot), context.scope);
  return {
    type: "section",
    projects: places.flatMap(({ scope, projects }) => (scope.checkout()?.pages().waits ? projects : [])),
    checkouts: context.ports.checkouts.revoked(),
  };
}

export function requireTrusted(context: Context): Checkout {
  const checkout = requireCheckout(context);
  if (checkout.pages().waits) throw untrusted();
  return checkout;
}
