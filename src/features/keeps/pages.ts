import { join } from "node:path";
import { asRookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { findStates } from "../../engine/find.js";
import { type Context, operation } from "../../engine/operation.js";
import type { Memory } from "../memory/index.js";
import { followDecisions, followPages, type PagesHere, pagesHere, refresh } from "../pages/index.js";
import { type Checkout, settingsOf, switchOf } from "../projects/index.js";
import { readKeeps } from "./git/keep.js";
import { readLedger } from "./git/ledger.js";
import type { FileConflict } from "./git/merge.js";

/**
 * For every checkout on this machine: logs what was edited there, and writes what was edited elsewhere.
 * After a pull, what arrived comes first, or a page that is new here would be taken for a deleted one.
 */
export async function syncPages(
  context: Context,
  moment: "before" | "after",
  warnings: string[],
): Promise<FileConflict[]> {
  const conflicts = new Map<string, FileConflict>();
  const seen = new Set<string>();
  for (const scope of [context.scope, ...context.ports.checkouts.used()]) {
    const checkout = scope.checkout();
    const folder = checkout?.pages().path;
    if (!checkout || !folder || seen.has(folder) || checkout.pages().waits) continue;
    seen.add(folder);
    const isChosen = scope === context.scope && context.principal.actor.kind === "human";
    try {
      for (const { page, copy } of await syncCheckout(
        { ...context, scope },
        checkout,
        { moment, isChosen },
        warnings,
      ))
        conflicts.set(join(folder, copy), { file: join(folder, page), copy: join(folder, copy) });
    } catch (error) {
      warnings.push(`The pages in ${folder} were not brought up to date: ${asRookeryError(error).message}`);
    }
  }
  return [...conflicts.values()];
}

/** What `sync` is with a server, whose log has everyone's versions at once. */
export const mergePages = operation({
  summary: "Bring this checkout's pages in line with what other checkouts have logged",
  fields: {},
  readOnly: false,
  served: true,
  async run(context): Promise<{ conflicts: FileConflict[]; warnings: string[] }> {
    const checkout = context.scope.checkout();
    const warnings: string[] = [];
    if (!checkout || checkout.pages().waits) return { conflicts: [], warnings };
    await refresh(context, checkout);
    const { path } = checkout.pages();
    const conflicts = await syncCheckout(context, checkout, { moment: "after", isChosen: true }, warnings);
    return {
      conflicts: conflicts.map(({ page, copy }) => ({ file: join(path, page), copy: join(path, copy) })),
      warnings,
    };
  },
});

/** `isChosen`: the sync was asked for in this checkout. Any clone can claim a project, so of the others only a trusted one gets a new folder. */
async function syncCheckout(
  context: Context,
  checkout: Checkout,
  { moment, isChosen }: { moment: "before" | "after"; isChosen: boolean },
  warnings: string[],
): ReturnType<typeof followPages> {
  const here =
    moment === "before"
      ? await refresh(context, checkout)
      : await context.read((snapshot) => pagesHere(context, snapshot, checkout));
  const isOwn = here.logged.every(
    ({ traces = [], status }) =>
      status !== "current" || traces.every((trace) => trace.checkout === here.folder.checkout),
  );
  if (here.logged.length === 0 || (moment === "before" && isOwn)) return [];
  if (!here.on && !((isChosen || here.folder.trusted) && (await takesPages(context, here, checkout)))) {
    // Off leaves the files alone, but a purge has to reach every copy.
    if (moment === "after" && here.folder.exists)
      warnings.push(...(await followDecisions(context, await decisionsIn(context, here))));
    return [];
  }

  // Pages that the repository's own git carries are not to be changed behind its back.
  const conflicts =
    here.on && (await checkout.tracking())
      ? []
      : await followPages(context, checkout, pushedEverywhere(context));
  if (moment === "after" || !here.on)
    warnings.push(...(await followDecisions(context, await decisionsIn(context, here))));
  await refresh(context, checkout);
  return conflicts;
}

/** A checkout that never had the folder gets it, if its person has switched project memory on elsewhere. */
async function takesPages(
  context: Context,
  { folder, logged, projects }: PagesHere,
  checkout: Checkout,
): Promise<boolean> {
  const settings = await context.read((snapshot) => settingsOf(context, snapshot));
  const hadThem = logged.some(({ traces }) => traces?.some((trace) => trace.checkout === folder.checkout));
  const wanted =
    switchOf(settings, "project-memory", projects)?.on && !switchOf(settings, "track-pages", projects)?.on;
  if (folder.exists || hadThem || !wanted) return false;
  await checkout.tracking("hide");
  return true;
}

async function decisionsIn(context: Context, { projects }: PagesHere): Promise<string[]> {
  const query = { reader: context.principal, types: ["memory"] as const, kinds: ["decision"], projects };
  const decisions = await context.read((snapshot) =>
    findStates<Memory>(snapshot, query, LIMITS.pages.firstDecisions),
  );
  return decisions.map(({ id }) => id);
}

function pushedEverywhere({ ports }: Context): number {
  const { home } = ports.files;
  if (!home) return Number.MAX_SAFE_INTEGER;
  const keeps = readKeeps(home).filter(({ audience }) => audience !== "agent");
  return Math.min(...keeps.map(({ folder }) => readLedger(folder).pushed));
}
