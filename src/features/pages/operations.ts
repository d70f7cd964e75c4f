import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { decodeCursor, encodeCursor } from "../../core/paging.js";
import { anyText, idempotencyKey, integer, limit, phrase, required } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { requireCheckout, untrusted } from "../projects/index.js";
import type { PagesHere } from "./here.js";
import { refresh } from "./refresh.js";
import { type PageWritten, replacePage } from "./replace.js";
import { readPageName } from "./rules/page.js";
import {
  asInFile,
  describePage,
  findPage,
  type PageVersion,
  pageName,
  versionOf,
  versionsOf,
} from "./versions.js";

export interface PageRecord extends PageVersion {
  readonly id: string;
  readonly type: "page";
  readonly text: string;
}

async function trustedPages(context: Context): Promise<PagesHere> {
  const here = await refresh(context, requireCheckout(context));
  if (here.folder.waits) throw untrusted();
  return here;
}

export const showPage = operation({
  summary: "Show a page of project memory, with its version",
  fields: { name: pageName, version: integer("An earlier version, as history numbers them") },
  readOnly: true,
  served: true,
  async run(context, input): Promise<PageRecord> {
    const here = await trustedPages(context);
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
    name: pageName,
    text: required(anyText("The whole new text", LIMITS.pages.bytes)),
    expectVersion: integer("The version you read. Leave it out for a new page"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<PageWritten> {
    const text = /[\r\n]$/.test(input.text) ? input.text : `${input.text}\n`;
    await trustedPages(context);
    return replacePage(context, readPageName(input.name), text, input.expectVersion);
  },
});

export const pageHistory = operation({
  summary: "List the versions of a page, the latest first",
  fields: { name: pageName, limit: limit(LIMITS.history), cursor: phrase("From the page before") },
  readOnly: true,
  served: true,
  async run(context, input): Promise<{ name: string; items: PageVersion[]; cursor?: string }> {
    const page = findPage(await trustedPages(context), input.name);
    const versions = Array.from(await versionsOf(context, page), describePage);
    const [end] =
      input.cursor === undefined ? [versions.length] : decodeCursor("page", input.cursor, "cursor");
    const start = Math.max(0, end - (input.limit ?? LIMITS.history.usual));
    const items = versions.slice(start, end).toReversed();
    return defined({ name: page.name, items, cursor: start > 0 ? encodeCursor("page", [start]) : undefined });
  },
});

export const restorePage = operation({
  summary:
    "Write an earlier version of a page back to its file. The text that it replaces stays in the history",
  fields: {
    name: pageName,
    version: integer("The version to bring back: the one before the latest unless given"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<PageWritten> {
    const earlier = await context.earlier<PageWritten>();
    if (earlier) return earlier;
    const latest = findPage(await trustedPages(context), input.name);
    const page = await versionOf(context, latest, input.version ?? Math.max(1, latest.version - 1));
    return replacePage(context, latest.name, page.text, latest.version);
  },
});
