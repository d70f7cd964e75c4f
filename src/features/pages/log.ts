import type { Writer } from "../../engine/operation.js";
import { parseHistory } from "../../engine/replay.js";
import type { Snapshot } from "../../store/port.js";
import type { PageFile } from "../projects/index.js";
import { loggedText } from "./decision-entries.js";
import { loggedAs, type PagesHere } from "./here.js";
import { wasIn } from "./rules/holding.js";
import { patchFor, Texts } from "./rules/packing.js";
import { type LoggedPage, named, pageKey, pageRecordId } from "./rules/page.js";
import { pageType } from "./rules/page-type.js";

/** Logs one version of a page. */
export async function logPage(
  writer: Writer,
  here: PagesHere,
  file: PageFile,
  { project, inFile, merges, fresh }: { project: string; inFile: boolean; merges?: string[]; fresh?: true },
): Promise<LoggedPage> {
  const { name, modifiedAt } = file;
  const known = loggedAs(here, name);
  const text = await loggedText(writer.transaction, file);
  const base = known && (await lastFrom(writer.transaction, known, here.folder.checkout));
  const purges = here.logged.filter((page) => pageKey(page.name) === pageKey(name)).length;
  const payload = {
    project: known?.project ?? project,
    name,
    text,
    patch: base && (await patchFor(base, text, known.patched ?? 0)),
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

export async function logRemoval(writer: Writer, here: PagesHere, page: LoggedPage): Promise<void> {
  const { project, name } = page;
  // A second record of that name, or a file that cannot be read, is no deletion for other checkouts to follow.
  const from = loggedAs(here, name) === page &&
    !named(here.skipped, name) && { checkout: here.folder.checkout };
  await writer.commit(pageType, page, [{ type: "page.removed", payload: { project, name, ...from } }]);
}

/** A checkout's first version follows the one that it was given a copy of. */
function firstSource(known: LoggedPage | undefined, { folder }: PagesHere): string[] | undefined {
  return !known || wasIn(known, folder.checkout) ? undefined : [known.event];
}

/** A checkout's versions build on its own, so they stay small however far its file is from the others'. */
async function lastFrom(
  snapshot: Snapshot,
  page: LoggedPage,
  checkout: string,
): Promise<{ event: string; text: string } | undefined> {
  if (!wasIn(page, checkout)) return undefined;
  if (page.checkout === checkout) return page;
  const history = parseHistory(await snapshot.eventsOf(page.id));
  const texts = new Texts(history);
  const last = history.findLast(
    ({ id, payload }) => texts.has(id) && (payload as { checkout?: string }).checkout === checkout,
  );
  return last && { event: last.id, text: texts.of(last.id)! };
}
