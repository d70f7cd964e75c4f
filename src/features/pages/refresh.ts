import { RookeryError } from "../../core/errors.js";
import { localDay } from "../../core/time.js";
import type { Context } from "../../engine/operation.js";
import { rest } from "../../engine/pacing.js";
import type { Snapshot } from "../../store/port.js";
import { type Checkout, enterProject, NO_MARKS, type PageFile, seeProject } from "../projects/index.js";
import { followedText, loggedText } from "./decision-entries.js";
import { isRevoked, loggedAs, type PagesHere, pagesHere } from "./here.js";
import { logPage, logRemoval } from "./log.js";
import { versionHeld, wasIn } from "./rules/holding.js";
import { unlisted, withLinesFor } from "./rules/index-page.js";
import { INDEX, type LoggedPage, named } from "./rules/page.js";

// The file is the truth. Whatever reads pages comes through here first, so nobody has to re-index.

/** How long pages are logged before others get the lock, or a read in a hurry goes on. */
const STEP_MS = 400;
/** A new page of this length takes longer than a step to index. */
const LONG_PAGE = 400_000;
const MOST_WORDS = 30;

/**
 * For reads, which go on with the files as they are if the log cannot be written now. One in a `hurry` logs for
 * one step only, the pages with most of that query's words first, and leaves the rest to later reads.
 */
export async function refreshIfAble(
  context: Context,
  hurry?: { query?: string },
): Promise<PagesHere | undefined> {
  const checkout = context.scope.checkout();
  if (!checkout) return undefined;
  const { here, behind } = await look(context, checkout);
  if (!behind) return here;
  try {
    return await catchUpWithFiles(context, checkout, hurry);
  } catch (error) {
    if (error instanceof RookeryError) return here;
    throw error;
  }
}

export async function refresh(context: Context, checkout: Checkout): Promise<PagesHere> {
  const { here, behind } = await look(context, checkout);
  return behind ? catchUpWithFiles(context, checkout) : here;
}

/** The version that a file holds, which another checkout's may have followed. Nothing if it is yet to be logged. */
export async function versionIn(
  snapshot: Snapshot,
  here: PagesHere,
  file: PageFile,
): Promise<number | undefined> {
  const page = loggedAs(here, file.name);
  if (page && isRevoked(here, page)) return undefined;
  return versionHeld(page, here.folder.checkout, { ...file, text: await loggedText(snapshot, file) });
}

function look(context: Context, checkout: Checkout): Promise<{ here: PagesHere; behind: boolean }> {
  return context.read(async (snapshot) => {
    const here = await pagesHere(context, snapshot, checkout);
    let behind = (await gone(context, snapshot, here)).length > 0;
    for (const file of here.files) {
      behind ||= (await versionIn(snapshot, here, file)) === undefined;
      behind ||= (await followedText(snapshot, file, here.projects)) !== file.text;
    }
    return { here, behind };
  });
}

async function catchUpWithFiles(
  context: Context,
  checkout: Checkout,
  hurry?: { query?: string },
): Promise<PagesHere> {
  const seenProject = await seeProject(context);
  // Once each, or a file that someone keeps writing to would never let this end.
  const done = new Set<string>();
  for (;;) {
    const { after, isWhole } = await context.writeAside(async (writer) => {
      const { transaction } = writer;
      const project = await enterProject(context, writer, seenProject!);
      // Read again under the lock, or an older text could be logged over another process's newer one.
      if (done.size === 0) await tidy(context, transaction, await pagesHere(context, transaction, checkout));
      const here = await pagesHere(context, transaction, checkout);
      const left = [
        ...(await gone(context, transaction, here)),
        ...(await unlogged(transaction, here, done, hurry)),
      ];
      for (const until = performance.now() + STEP_MS; left.length > 0 && performance.now() < until; ) {
        const next = left.shift()!;
        if ("id" in next) await logRemoval(writer, here, next as LoggedPage);
        else done.add((await logPage(writer, here, next, { project, inFile: true })).name);
      }
      return { after: await pagesHere(context, transaction, checkout), isWhole: left.length === 0 };
    });
    if (isWhole || hurry) return after;
    await rest();
  }
}

async function unlogged(
  snapshot: Snapshot,
  here: PagesHere,
  done: ReadonlySet<string>,
  hurry?: { query?: string },
): Promise<PageFile[]> {
  const words = [...new Set(hurry?.query?.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu))].slice(0, MOST_WORDS);
  const found: { file: PageFile; shared: number }[] = [];
  for (const file of here.files) {
    if (done.has(file.name) || (await versionIn(snapshot, here, file)) !== undefined) continue;
    if (hurry && file.text.length > LONG_PAGE && !loggedAs(here, file.name)) continue;
    const text = words.length > 0 ? file.text.toLowerCase() : "";
    // A new index comes last: once it is logged, `tidy` takes the pages that are not for ones to list in it.
    const isLast = file === named(here.files, INDEX) && !loggedAs(here, INDEX);
    found.push({ file, shared: isLast ? -1 : words.filter((word) => text.includes(word)).length });
  }
  return found.toSorted((a, b) => b.shared - a.shared).map(({ file }) => file);
}

/** Gives those of `files` that lack one their line in the index. */
export async function listInIndex(
  context: Context,
  here: PagesHere,
  files: readonly PageFile[],
): Promise<void> {
  const index = named(here.files, INDEX);
  const added = index ? unlisted(index.text, files) : [];
  if (index && added.length > 0)
    await mend(here, index, withLinesFor(index.text, added, localDay(context.now)));
}

/** Lets decisions follow their records, and lists new files. */
async function tidy(context: Context, snapshot: Snapshot, here: PagesHere): Promise<void> {
  for (const file of here.files) await mend(here, file, await followedText(snapshot, file, here.projects));
  // In a folder seen for the first time every file is new, and its index is as its authors want it.
  if (!loggedAs(here, INDEX)) return;
  await listInIndex(
    context,
    here,
    here.files.filter(({ name }) => loggedAs(here, name)?.status !== "current"),
  );
}

/** A folder that cannot be written to is still read. `project status` names what its index lacks. */
async function mend({ folder }: PagesHere, file: PageFile, text: string): Promise<void> {
  if (text !== file.text) await folder.write(file.name, text).catch(() => {});
}

/** A folder that is missing as a whole, in a second clone or after `git clean`, says nothing about its pages. */
async function gone({ ports, hosted }: Context, snapshot: Snapshot, here: PagesHere): Promise<LoggedPage[]> {
  if (!here.on) return [];
  const { origin } = await snapshot.head();
  const isYetToCome = (page: LoggedPage): boolean =>
    (hosted !== undefined || page.origin !== origin) && !wasIn(page, here.folder.checkout);
  // That checkout would only log the page again.
  const keptElsewhere = ({ checkout = here.folder.checkout }: LoggedPage): boolean =>
    checkout !== here.folder.checkout && ports.pageFolders({ ...NO_MARKS, folders: [checkout] }).length > 0;
  return here.logged
    .filter(({ status }) => status === "current")
    .filter(
      (page) =>
        loggedAs(here, page.name) !== page ||
        (!named([...here.files, ...here.heldBack], page.name) && !isYetToCome(page) && !keptElsewhere(page)),
    );
}
