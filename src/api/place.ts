import * as z from "zod/mini";
import { LIMITS } from "../core/limits.js";
import { storedTime } from "../core/schemas.js";
import { isPageName } from "../pages/page.js";

// A server sees none of the caller's machine, so a call tells of it. All of it is optional, and none of it gives a right.

const MOST_FILES = 100_000;
const MOST_MARKS = 100;

const text = (most: number): z.ZodMiniString<string> => z.string().check(z.maxLength(most));
const some = <Item extends z.ZodMiniType>(
  item: Item,
  most: number,
): z.ZodMiniReadonly<z.ZodMiniArray<Item>> => z.readonly(z.array(item).check(z.maxLength(most)));
const label = text(LIMITS.labelBytes);
const path = text(LIMITS.pathBytes);
const maybe = z.optional(label);
const anchor = z.object({ path, hash: label });
const marks = some(label, MOST_MARKS);
const lines = some(text(LIMITS.detailBytes), 1000);

const survey = z.object({
  name: label,
  goal: z.optional(text(LIMITS.detailBytes)),
  stack: lines,
  paths: some(z.object({ path, purpose: z.optional(path) }), 1000),
  commands: some(z.object({ command: path, runs: z.optional(text(LIMITS.detailBytes)) }), 1000),
  checkers: lines,
  guides: lines,
  branch: maybe,
  commits: lines,
});

const pageFile = z.object({
  name: label.check(z.refine(isPageName)),
  text: text(LIMITS.pages.bytes),
  modifiedAt: storedTime,
});

const personaFolder = z.object({
  path,
  files: some(z.object({ name: label, text: text(LIMITS.personas.bytes) }), LIMITS.personas.count),
  present: some(label, MOST_FILES),
});

export const placeSchema = z.object({
  timeZone: maybe,
  folder: z.optional(path),
  source: z.optional(
    z.object({
      harness: maybe,
      session: maybe,
      repository: maybe,
      branch: maybe,
      commit: maybe,
      persona: maybe,
    }),
  ),
  worker: z.optional(z.object({ session: maybe, worktree: maybe })),
  project: z.optional(
    z.object({
      name: label,
      marks: z.object({ folders: marks, remotes: marks, roots: marks }),
      pageFolder: z.optional(
        z.object({ path, checkout: label, exists: z.boolean(), needsConsent: z.boolean() }),
      ),
    }),
  ),
  files: z.optional(
    some(
      z.object({
        typed: path,
        anchor: z.optional(anchor),
        paths: z.optional(some(path, 2)),
        inProject: z.optional(z.object({ path, kind: z.optional(z.enum(["file", "folder"])) })),
      }),
      MOST_FILES,
    ),
  ),
  allow: z.optional(some(label, 1000)),
  offers: z.optional(some(label, 100)),
  pages: z.optional(
    z.object({
      files: some(pageFile, LIMITS.pages.count),
      skipped: some(z.object({ name: path, reason: label }), 2 * LIMITS.pages.count),
    }),
  ),
  git: z.optional(z.object({ tracked: z.boolean(), commitsAfterState: z.int() })),
  survey: z.optional(survey),
  personas: z.optional(z.object({ home: personaFolder, project: z.optional(personaFolder) })),
  anchors: z.optional(
    some(
      z.object({
        anchor,
        now: z.optional(z.object({ path, state: z.enum(["same", "changed", "gone"]), hash: maybe })),
      }),
      MOST_FILES,
    ),
  ),
});

export type Place = z.infer<typeof placeSchema>;
export type SentFolder = z.infer<typeof personaFolder>;
