import * as z from "zod/mini";
import { type Actor, actorKey, isTeammate } from "../../../core/actors.js";
import { checksum, digest } from "../../../core/digest.js";
import { defined } from "../../../core/objects.js";
import { type ChangeOf, headOf, type Part, type RecordType } from "../../../core/records.js";
import { storedTime } from "../../../core/schemas.js";
import { WORKSPACE_AUDIENCE } from "../../../core/visibility.js";
import type { Recallable } from "../../memory/index.js";
import { withTrace } from "./holding.js";
import { packed, sizeOfPatch, unpacked } from "./packing.js";
import type { LoggedPage } from "./page.js";
import { sectionsOf } from "./sections.js";

export const PAGE_PURGED = "page.purged";

/** Stands for whoever edited a file. */
const FILE: Actor = { kind: "system", id: "file" };

const place = { project: z.string(), name: z.string() };

/** The checkout that it came from, and the versions of other checkouts that it follows, by event id. */
const descent = { checkout: z.optional(z.string()), merges: z.optional(z.array(z.string())) };

const storedPatch = z.strictObject({
  base: z.string(),
  edits: z.readonly(z.array(z.readonly(z.tuple([z.int(), z.int(), z.string()])))),
  length: z.int(),
  checksum: z.string(),
});

const marks = { range: z.int(), marks: z.readonly(z.array(z.int())) };
const moreMarks = z.optional(z.strictObject(marks));
const storedErased = z.strictObject({ ...marks, pairs: moreMarks, phrases: moreMarks });

const PAYLOADS = {
  "page.saved": z
    .strictObject({
      ...place,
      /** The log holds one of these two. */
      text: z.optional(z.string()),
      patch: z.optional(storedPatch),
      modifiedAt: storedTime,
      ...descent,
      /** It is what `project on` wrote. */
      fresh: z.optional(z.boolean()),
      /** The event's actor only noticed the edit. */
      inFile: z.boolean(),
    })
    .check(z.refine(({ text, patch }) => text !== undefined || patch !== undefined, { path: ["text"] })),
  "page.removed": z.strictObject({ ...place, ...descent }),
  "page.purged": z.strictObject({ ...place, checkout: descent.checkout, erased: z.optional(storedErased) }),
};

export type PageChange = ChangeOf<typeof PAYLOADS>;

export const pageType: RecordType<LoggedPage, PageChange> = {
  name: "page",
  payloads: PAYLOADS,
  purgedBy: PAGE_PURGED,
  packing: { packed, unpacked },
  nameAsCopy: ({ name }) => `the page ${name} (see \`rookery page purge\`)`,
  apply(page, event) {
    if (page?.status === "purged") return page;
    const head = { type: "page" as const, ...headOf(event), event: event.id, origin: event.origin };
    if (event.type === "page.saved") {
      const { inFile, merges: _, fresh: __, text, patch, ...saved } = event.payload;
      // It builds on a version that has not arrived.
      if (text === undefined) return page;
      const trace = {
        version: head.version,
        checkout: saved.checkout,
        checksum: patch?.checksum ?? checksum(text),
        trustedIn: event.format === 1 && !isTeammate(event.actor.id) ? event.origin : undefined,
      };
      return {
        ...head,
        ...saved,
        text,
        traces: withTrace(page, defined(trace)),
        patched: patch && (page?.patched ?? 0) + sizeOfPatch(patch),
        status: "current",
        author: inFile ? undefined : event.actor,
      };
    }
    const { project, name } = event.payload;
    const empty = { ...head, project, name, text: "", modifiedAt: event.time };
    return event.type === PAGE_PURGED
      ? { ...empty, ...event.payload, status: "purged" }
      : { ...empty, status: "removed" };
  },
  listing: ({ project, status, modifiedAt }) => ({
    facet: { type: "page", audience: WORKSPACE_AUDIENCE, project },
    status,
    at: Date.parse(modifiedAt),
  }),
  parts: partsOf,
};

function partsOf(page: LoggedPage): Part[] {
  const { name, project, checkout, version, updatedAt, author: owner = FILE } = page;
  const facet = {
    type: "section",
    audience: WORKSPACE_AUDIENCE,
    kind: "section",
    author: actorKey(owner),
    project,
    checkout,
  };
  const parts = new Map<string, Part>();
  for (const { title, text, day, copyOf } of sectionsOf(page.text)) {
    // From its content, so that a section keeps its id while the page changes around it.
    const id = digest([page.id, title, text]).toUpperCase();
    const at = day === undefined ? page.modifiedAt : `${day}T00:00:00.000Z`;
    const state: Recallable = defined({
      type: "section",
      id,
      version,
      updatedAt,
      createdAt: updatedAt,
      order: id,
      owner,
      placement: { visibility: "workspace", project },
      content: defined({ kind: "section", title: title || undefined, text, at }),
      page: name,
      copyOf,
    });
    const content = { body: [text, title, name.replace(/\.md$/i, "")], headings: [], tags: [], people: [] };
    parts.set(id, { state, listing: { facet, status: "current", at: Date.parse(at) }, content });
  }
  return [...parts.values()];
}
