import { LIMITS } from "../../core/limits.js";
import { maskSecrets } from "../../core/secrets/mask.js";
import { localDay } from "../../core/time.js";
import { flag, idempotencyKey } from "../../engine/fields.js";
import { findStates } from "../../engine/find.js";
import { type Context, once, operation } from "../../engine/operation.js";
import type { Memory } from "../memory/index.js";
import {
  type Checkout,
  projectsHere,
  requireCheckout,
  setSwitches,
  settingsOf,
  switchOf,
  type TrustedPart,
} from "../projects/index.js";
import { withDecisions } from "./decision-entries.js";
import {
  absenceOf,
  currentPages,
  isRevoked,
  loggedAs,
  type PagesHere,
  pagesHere,
  requireTrusted,
} from "./here.js";
import { logPage } from "./log.js";
import { listInIndex, refresh } from "./refresh.js";
import { REMOTE_PROJECT_ON } from "./remote.js";
import { findingsOf, type PageFinding } from "./rules/findings.js";
import { readIndex } from "./rules/index-page.js";
import { DECISIONS, INDEX, type LoggedPage, named, STATE } from "./rules/page.js";
import { scaffold } from "./rules/scaffold.js";
import { projectTrust, trustsBySwitchingOn } from "./trust.js";
import { asInFile, describePage, lastVersion, type PageVersion } from "./versions.js";

export interface ProjectStatus {
  readonly project: string;
  /** Absolute. It is where the pages would go if there are none yet. */
  readonly folder: string;
  readonly on: boolean;
  /** Only where something waits for `project trust`. */
  readonly untrusted?: readonly TrustedPart[];
  /** Git sees the folder. */
  readonly tracked: boolean;
  readonly pages: PageVersion[];
  /** Only where the folder is not there: the pages that are read from the log instead. */
  readonly logged?: PageVersion[];
  readonly findings: PageFinding[];
}

export const projectOn = operation({
  summary:
    "Switch project memory on, and create the pages that are missing. It never overwrites. From a human, it also trusts the checkout",
  fields: {
    track: flag("Let git see the pages, so that they can be committed. The choice is kept"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  remote: REMOTE_PROJECT_ON,
  run: (context, { track }): Promise<ProjectStatus & { created: string[] }> =>
    once(context, async () => {
      if (trustsBySwitchingOn(context.principal, context.scope.checkout()))
        await projectTrust.run(context, {});
      return switchOn(context, track);
    }),
});

export async function switchOn(
  context: Context,
  track: boolean | undefined,
): Promise<ProjectStatus & { created: string[] }> {
  const checkout = requireTrusted(context);
  const first = scaffold(await checkout.survey(), localDay(context.now));
  for (const page of first) page.text = await maskSecrets(page.text);
  if (track !== undefined) await setSwitches(context, ["track-pages"], track, true);
  const chosen = await context.read(async (snapshot) => {
    const projects = (await projectsHere(context, snapshot)).map(({ id }) => id);
    return switchOf(await settingsOf(context, snapshot), "track-pages", projects);
  });
  await checkout.tracking(chosen?.on ? "track" : "hide");
  await setSwitches(context, ["project-memory"], true, true);
  const wanted = await wantedPages(context, await refresh(context, checkout), first);

  const created = await context.writeAside(async (writer) => {
    const { transaction } = writer;
    const here = await pagesHere(context, transaction, checkout);
    const query = {
      reader: context.principal,
      types: ["memory"] as const,
      kinds: ["decision"],
      projects: here.projects,
    };
    const decisions = await findStates<Memory>(transaction, query, LIMITS.pages.firstDecisions);
    const missing = wanted.filter(({ name }) => !named(here.files, name) && !named(here.skipped, name));
    for (const { name, text } of missing)
      await here.folder.write(name, named([{ name }], DECISIONS) ? withDecisions(text, decisions) : text);
    const now = await pagesHere(context, transaction, checkout);
    await listInIndex(context, now, now.files);
    const { origin } = await transaction.head();
    for (const file of (await pagesHere(context, transaction, checkout)).files) {
      const page = named(missing, file.name);
      const how = { project: now.projects[0]!, inFile: true };
      // So that pages from another machine, which someone has worked on, need not be merged with these.
      if (page && first.includes(page)) await logPage(writer, now, file, { ...how, fresh: true });
      // So that deleting the copy differs from never having had it.
      else if (page && (context.hosted || loggedAs(now, file.name)?.origin !== origin))
        await logPage(writer, now, file, how);
    }
    return missing.map(({ name }) => name);
  });
  return { ...(await statusOf(context, checkout)), created };
}

export const projectOff = operation({
  summary: "Switch project memory off. The files stay",
  fields: { idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  run: (context): Promise<ProjectStatus> =>
    once(context, async () => {
      const checkout = requireCheckout(context);
      await refresh(context, checkout);
      await setSwitches(context, ["project-memory"], false, true);
      return statusOf(context, checkout);
    }),
});

export const projectStatus = operation({
  summary: "Show this project's pages, and what about them needs attention",
  fields: {},
  readOnly: true,
  served: true,
  run: (context): Promise<ProjectStatus> => statusOf(context, requireCheckout(context)),
});

type Text = { name: string; text: string };

/**
 * The standard pages, each as it was last logged if it ever was. A checkout without the folder also
 * gets the project's other pages, and one without its index those that the index listed.
 */
async function wantedPages(context: Context, here: PagesHere, first: readonly Text[]): Promise<Text[]> {
  const lastLogged = async (name: string): Promise<Text | undefined> => {
    const page = loggedAs(here, name);
    const fits = (version: LoggedPage): boolean => version.status === "current" && !isRevoked(here, version);
    return !page || fits(page) ? page : lastVersion(context, page, fits);
  };
  const index = named(here.files, INDEX) ? undefined : await lastLogged(INDEX);
  const others = here.folder.exists ? readIndex(index?.text ?? "") : currentPages(here);
  const wanted: Text[] = [];
  for (const { name } of [...first, ...others]) {
    const page = (await lastLogged(name)) ?? named(first, name);
    if (page && !named(wanted, name)) wanted.push(page);
  }
  return wanted;
}

async function statusOf(context: Context, checkout: Checkout): Promise<ProjectStatus> {
  // Before the refresh, which gives a new file its line in the index.
  const { on, files, skipped } = await context.read((snapshot) => pagesHere(context, snapshot, checkout));
  const state = named(files, STATE);
  const findings: PageFinding[] = [
    ...skipped.map(({ name, reason }) => ({ kind: "unreadable" as const, page: name, detail: reason })),
    ...(on ? findingsOf(files, state ? await checkout.commitsAfter(state.modifiedAt) : 0) : []),
  ];
  const here = await refresh(context, checkout);
  const absence = absenceOf(here);
  if (absence !== undefined) findings.push({ kind: "missing", page: here.folder.path, detail: absence });
  const pages: PageVersion[] = [];
  for (const file of here.files) {
    const latest = loggedAs(here, file.name);
    const page = latest?.status === "current" ? await asInFile(context, here, latest) : latest;
    if (page) pages.push(describePage({ ...page, ...file }));
  }
  const untrusted = checkout.untrusted();
  return {
    project: checkout.name,
    folder: here.folder.path,
    on,
    ...(untrusted.length > 0 && { untrusted }),
    tracked: here.folder.exists && (await checkout.tracking()),
    pages,
    ...(absence !== undefined && {
      logged: currentPages(here).map(describePage),
    }),
    findings: findings.filter(({ kind, page }) => kind !== "missing" || !named(skipped, page)),
  };
}
