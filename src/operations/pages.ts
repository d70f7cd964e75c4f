import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { decodeCursor, encodeCursor } from "../core/paging.js";
import { named, readPageName } from "../pages/page.js";
import { PAGE_PURGED, pageType } from "../pages/page-type.js";
import { anyText, idempotencyKey, integer, limit, nonBlankText, phrase, required } from "./fields.js";
import { blankInKeeps } from "./keeps/upkeep.js";
import { operation, requireHuman, requireOverseer } from "./operation.js";
import { refresh } from "./page-refresh.js";
import { type PageWritten, replacePage } from "./page-replace.js";
import {
  asInFile,
  describePage,
  findPage,
  type PageVersion,
  versionOf,
  versionsOf,
} from "./page-versions.js";
import { loggedAs, pagesHere, requireCheckout } from "./pages-here.js";

export interface PageRecord extends PageVersion {
  readonly id: string;
  readonly type: "page";
  readonly text: string;
}

const name = required(nonBlankText("The page, such as STATE or topics/billing.md", LIMITS.labelBytes));

export const showPage = operation({
  summary: "Show a page of project memory, with its version",
  fields: { name, version: integer("An earlier version, as history numbers them") },
  readOnly: true,
  async run(context, input): Promise<PageRecord> {
    const here = await refresh(context, requireCheckout(context));
    const latest = findPage(here, input.name);
    const own = latest.status === "current" ? await asInFile(context, here, latest) : undefined;
    const version = input.version ?? own?.version ?? latest.version;
    const page = own?.version === version ? own : await versionOf(context, latest, version);
    return { id: page.id, type: "page", ...describePage(page), text: page.text };
  },
});

export const writePage = operation({
  summary: "Replace a page's text, or start a page, unless someone else changed it first",
  fields: {
    name,
    text: required(anyText("The whole new text", LIMITS.pages.bytes)),
    expectVersion: integer("The version you read. Leave it out for a new page"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  async run(context, input): Promise<PageWritten> {
    const text = /[\r\n]$/.test(input.text) ? input.text : `${input.text}\n`;
    await refresh(context, requireCheckout(context));
    return replacePage(context, readPageName(input.name), text, input.expectVersion);
  },
});

export const pageHistory = operation({
  summary: "List the versions of a page, the latest first",
  fields: { name, limit: limit(LIMITS.history), cursor: phrase("From the page before") },
  readOnly: true,
  async run(context, input): Promise<{ name: string; items: PageVersion[]; cursor?: string }> {
    const page = findPage(await refresh(context, requireCheckout(context)), input.name);
    const versions = await versionsOf(context, page);
    const [end] =
      input.cursor === undefined ? [versions.length] : decodeCursor("page", input.cursor, "cursor");
    const start = Math.max(0, end - (input.limit ?? LIMITS.history.usual));
    const items = versions.slice(start, end).toReversed().map(describePage);
    return defined({ name: page.name, items, cursor: start > 0 ? encodeCursor("page", [start]) : undefined });
  },
});

export const restorePage = operation({
  summary:
    "Write an earlier version of a page back to its file. The text that it replaces stays in the history",
  fields: {
    name,
    version: integer("The version to bring back: the one before the latest unless given"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  async run(context, input): Promise<PageWritten> {
    const earlier = await context.earlier<PageWritten>();
    if (earlier) return earlier;
    const latest = findPage(await refresh(context, requireCheckout(context)), input.name);
    const page = await versionOf(context, latest, input.version ?? Math.max(1, latest.version - 1));
    return replacePage(context, latest.name, page.text, latest.version);
  },
});

export const purgePage = operation({
  summary: "Erase every earlier version of a page from the home, for good. The file stays. Humans only",
  fields: { name, idempotencyKey: idempotencyKey() },
  readOnly: false,
  async run(context, input): Promise<{ name: string; unreachable: string[] }> {
    requireHuman(context, "purge a page's history");
    requireOverseer(context, undefined, "purge a page's history");
    const checkout = requireCheckout(context);
    // A retry must not log the file that stayed.
    const here = (await context.earlier())
      ? await context.read((snapshot) => pagesHere(context, snapshot, checkout))
      : await refresh(context, checkout);
    // A purged page is found too, so that a purge that was cut short can be run again.
    const page =
      loggedAs(here, readPageName(input.name)) ??
      named(here.logged, readPageName(input.name)) ??
      findPage(here, input.name);
    const purged = await context.write(async (writer) => {
      const payload = { project: page.project, name: page.name };
      await writer.commit(pageType, page, page.status === "purged" ? [] : [{ type: PAGE_PURGED, payload }]);
      await writer.transaction.blank(page.id, PAGE_PURGED);
      return page.id;
    });
    context.workplace.dropHookNotes();
    const left = [
      ...(await blankInKeeps(context, purged)),
      ...(await context.store.scrub(purged, PAGE_PURGED)),
    ];
    return {
      name: page.name,
      unreachable: [...left, "the file itself, git's history, earlier exports, and agents' transcripts"],
    };
  },
});
