import { RookeryError } from "../core/errors.js";
import { localDay } from "../core/time.js";
import { versionHeld, wasIn } from "../pages/holding.js";
import { unlisted, withLinesFor } from "../pages/index-page.js";
import { INDEX, type LoggedPage, named, type PageFile, pageKey, pageRecordId } from "../pages/page.js";
import { pageType } from "../pages/page-type.js";
import { NO_MARKS } from "../pages/project.js";
import type { Snapshot } from "../store/port.js";
import { enterProject, lookAround } from "./content.js";
import { followedText, loggedText } from "./decision-entries.js";
import type { Context, Writer } from "./operation.js";
import { loggedAs, type PagesHere, pagesHere } from "./pages-here.js";
import type { Checkout } from "./workplace.js";

// The file is the truth. Whatever reads pages comes through here first, so nobody has to re-index.

/** For reads, which go on with the files as they are if the log cannot be written now. */
export async function refreshIfAble(context: Context): Promise<PagesHere | undefined> {
  const checkout = context.workplace.checkout();
  if (!checkout) return undefined;
  const { here, behind } = await look(context, checkout);
  if (!behind) return here;
  try {
    return await catchUpWithFiles(context, checkout);
  } catch (error) {
    if (error instanceof RookeryError) return here;
    throw error;
  }
}

export async function refresh(context: Context, checkout: Checkout): Promise<PagesHere> {
  const { here, behind } = await look(context, checkout);
  return behind ? catchUpWithFiles(context, checkout) : here;
}

/** Logs one version of a page. */
export async function logPage(
  writer: Writer,
  here: PagesHere,
  { name, modifiedAt, text }: PageFile,
  { project, inFile, merges, fresh }: { project: string; inFile: boolean; merges?: string[]; fresh?: true },
): Promise<LoggedPage> {
  const known = loggedAs(here, name);
  const purges = here.logged.filter((page) => pageKey(page.name) === pageKey(name)).length;
  const payload = {
    project: known?.project ?? project,
    name,
    text: await loggedText(writer.transaction, { name, text }),
    modifiedAt,
    checkout: here.folder.checkout,
    merges: merges ?? firstSource(known, here),
    fresh,
    inFile,
  };
  return writer.commit(pageType, known ?? pageRecordId(project, name, purges), [
    { type: "page.saved", payload },
  ]);
}

/** A checkout's first version follows the one that it was given a copy of. */
function firstSource(known: LoggedPage | undefined, { folder }: PagesHere): string[] | undefined {
  return !known || wasIn(known, folder.checkout) ? undefined : [known.event];
}

/** The version that a file holds, which another checkout's may have followed. Nothing if it is yet to be logged. */
export async function versionIn(
  snapshot: Snapshot,
  here: PagesHere,
  file: PageFile,
): Promise<number | undefined> {
  const text = await loggedText(snapshot, file);
  return versionHeld(loggedAs(here, file.name), here.folder.checkout, { ...file, text });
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

async function catchUpWithFiles(context: Context, checkout: Checkout): Promise<PagesHere> {
  const sighting = await lookAround(context);
  return context.writeAside(async (writer) => {
    const { transaction } = writer;
    const project = await enterProject(context, writer, sighting!);
    // Read again under the lock, or an older text could be logged over another process's newer one.
    await tidy(context, transaction, await pagesHere(context, transaction, checkout));
    const here = await pagesHere(context, transaction, checkout);
    for (const file of here.files) {
      if ((await versionIn(transaction, here, file)) === undefined)
        await logPage(writer, here, file, { project, inFile: true });
    }
    for (const page of await gone(context, transaction, here)) {
      await writer.commit(pageType, page, [
        {
          type: "page.removed",
          payload: {
            project: page.project,
            name: page.name,
            ...(loggedAs(here, page.name) === page && { checkout: here.folder.checkout }),
          },
        },
      ]);
    }
    return pagesHere(context, transaction, checkout);
  });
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
async function gone(
  { workplace, hosted }: Context,
  snapshot: Snapshot,
  here: PagesHere,
): Promise<LoggedPage[]> {
  if (!here.on) return [];
  const { origin } = await snapshot.head();
  const isYetToCome = (page: LoggedPage): boolean =>
    (hosted !== undefined || page.origin !== origin) && !wasIn(page, here.folder.checkout);
  // That checkout would only log the page again.
  const keptElsewhere = ({ checkout = here.folder.checkout }: LoggedPage): boolean =>
    checkout !== here.folder.checkout &&
    workplace.pageFolders({ ...NO_MARKS, folders: [checkout] }).length > 0;
  return here.logged
    .filter(({ status }) => status === "current")
    .filter(
      (page) =>
        loggedAs(here, page.name) !== page ||
        (!named(here.files, page.name) && !isYetToCome(page) && !keptElsewhere(page)),
    );
}
