import { inLogOrder, type LogEvent } from "../../core/events.js";
import { conflictCopyOf, originalOf } from "../../core/three-way.js";
import type { Context, Writer } from "../../engine/operation.js";
import { parseStored } from "../../engine/replay.js";
import type { Snapshot } from "../../store/port.js";
import { type Checkout, enterProject, seeProject } from "../projects/index.js";
import { followedText, keepingEntries, loggedText } from "./decision-entries.js";
import { currentText, isRevoked, loggedAs, type PagesHere, pagesHere, purgesOf } from "./here.js";
import { logPage } from "./log.js";
import { hasOwnLines } from "./rules/erased.js";
import { hasText, reconcile, type Version } from "./rules/lineage.js";
import { type Patch, Texts } from "./rules/packing.js";
import { isPageName, named, pageKey } from "./rules/page.js";
import { type PageChange, pageType } from "./rules/page-type.js";

export interface PageConflict {
  readonly page: string;
  readonly copy: string;
}

/**
 * Brings one checkout's files in line with what other checkouts have logged. `pushed` is how far the
 * log had left this home before this sync.
 */
export async function followPages(
  context: Context,
  checkout: Checkout,
  pushed: number,
): Promise<PageConflict[]> {
  const seenProject = await seeProject(context);
  return context.writeAside(async (writer) => {
    const project = await enterProject(context, writer, seenProject!);
    const conflicts = await followPurges(
      writer.transaction,
      await pagesHere(context, writer.transaction, checkout),
      pushed,
    );
    const here = await pagesHere(context, writer.transaction, checkout);
    const names = new Map(
      here.logged.filter(({ status }) => status !== "purged").map(({ name }) => [pageKey(name), name]),
    );
    for (const name of names.values()) {
      if (isPageName(name) && !named(here.skipped, name))
        conflicts.push(...(await followPage({ context, writer, here, project }, name)));
    }
    return conflicts;
  });
}

interface Following {
  readonly context: Context;
  readonly writer: Writer;
  readonly here: PagesHere;
  readonly project: string;
}

async function followPage(
  { context, writer, here, project }: Following,
  name: string,
): Promise<PageConflict[]> {
  const { transaction } = writer;
  const [file, latest] = [named(here.files, name), loggedAs(here, name)!];
  const held = file && (await loggedText(transaction, file));
  const versions = await versionsOf(transaction, here, name);
  if (!file && isRevoked(here, latest)) return [];
  const own = ownVersion(here.folder.checkout, versions, held);
  if (own && !versions.includes(own)) versions.push(own);
  const { text, merges, losers } = reconcile(versions, own);

  const isLogged = own?.checkout === here.folder.checkout && own.id !== UNLOGGED;
  const isLatest =
    !isRevoked(here, latest) && text === (latest.status === "current" ? latest.text : undefined);
  if (text === held && losers.length === 0 && isLatest && (isLogged || text === undefined)) return [];

  const sources = merges.filter((id) => id !== UNLOGGED);
  if (text === undefined) {
    const payload = {
      project: latest.project,
      name: latest.name,
      checkout: here.folder.checkout,
      merges: sources,
    };
    await writer.commit(pageType, latest, [{ type: "page.removed", payload }]);
    if (file) here.folder.remove(file.name);
    return [];
  }
  const whole = { name: file?.name ?? name, text: keepingEntries(text, file?.text ?? "") };
  const modifiedAt = isLatest ? latest.modifiedAt : context.now.toISOString();
  const next = { name: whole.name, text: await followedText(transaction, whole, here.projects), modifiedAt };
  const copies = losers.map((loser) => ({
    name: conflictCopyOf(name, loser.id === UNLOGGED ? writer.newId() : loser.id),
    text: loser.text,
  }));
  // The copies first: whatever stops this halfway, no version is then only in the history.
  for (const copy of copies) await here.folder.write(copy.name, copy.text);
  await logPage(writer, here, next, { project, inFile: true, merges: sources });
  if (text !== held) await here.folder.write(next.name, next.text);

  const original = file ? undefined : originalOf(name);
  return [
    ...copies.map((copy) => ({ page: name, copy: copy.name })),
    ...(original ? [{ page: original, copy: name }] : []),
  ];
}

const UNLOGGED = "unlogged";

/** The version that the file holds. An edit or a deletion that is not logged yet stands as the latest. */
function ownVersion(
  checkout: string,
  versions: readonly Version[],
  text: string | undefined,
): Version | undefined {
  const last = versions.findLast((version) => version.checkout === checkout);
  if (last) return last.text === text ? last : { id: UNLOGGED, checkout, text };
  if (text === undefined) return undefined;
  return versions.findLast(hasText(text)) ?? { id: UNLOGGED, checkout, text };
}

/**
 * Removes the files that would bring back what was purged elsewhere. One with an edit that had not left
 * this home is kept under a name that is no page's.
 */
async function followPurges(snapshot: Snapshot, here: PagesHere, pushed: number): Promise<PageConflict[]> {
  const conflicts = [];
  for (const page of here.logged.filter(({ status }) => status === "purged")) {
    const file = named([...here.files, ...here.heldBack], page.name);
    const recent = file ? (await snapshot.eventsOf(page.id)).filter(({ sequence }) => sequence > pushed) : [];
    const { origin } = await snapshot.head();
    if (!file || page.origin === origin || !recent.some(({ event }) => event.id === page.event)) continue;
    const held = await loggedText(snapshot, file);
    const since = await versionsOf(snapshot, here, page.name);
    if (since.some(({ checkout, text }) => checkout === here.folder.checkout || text === held)) continue;
    if (recent.some(({ event }) => event.origin === origin)) {
      const copy = `${conflictCopyOf(file.name, page.event)}.txt`;
      await here.folder.write(copy, file.text);
      conflicts.push({ page: file.name, copy });
    }
    here.folder.remove(file.name);
  }
  for (const { name, text } of here.heldBack)
    if (!hasOwnLines(purgesOf(here, name), text, currentText(here, name))) here.folder.remove(name);
  return conflicts;
}

/** Of every record of that name: two homes may have known the project by different ids. */
async function versionsOf(snapshot: Snapshot, here: PagesHere, name: string): Promise<Version[]> {
  let events: LogEvent<PageChange>[] = [];
  for (const page of here.logged.filter(
    (one) => one.status !== "purged" && pageKey(one.name) === pageKey(name),
  ))
    events = events.concat((await snapshot.eventsOf(page.id)).map(parseStored) as LogEvent<PageChange>[]);
  const history = inLogOrder(events);
  const texts = new Texts(history);
  return history.flatMap(({ id, type, payload }) => {
    const { checkout, patch, merges, fresh } = (payload ?? {}) as Partial<Version> & { patch?: Patch };
    if (checkout === undefined || (type === "page.saved" && !texts.has(id))) return [];
    if (isRevoked(here, { checkout })) return [];
    return {
      id,
      checkout,
      merges,
      fresh,
      checksum: patch?.checksum,
      get text() {
        return texts.of(id);
      },
    };
  });
}
