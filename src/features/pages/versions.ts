import type { Actor } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import type { LogEvent } from "../../core/events.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { advance, type RecordType } from "../../core/records.js";
import { didYouMean } from "../../core/suggest.js";
import { quote } from "../../core/text.js";
import { nonBlankText, required } from "../../engine/fields.js";
import type { Context } from "../../engine/operation.js";
import { parseHistory } from "../../engine/replay.js";
import { isRevoked, loggedAs, type PagesHere } from "./here.js";
import { versionIn } from "./refresh.js";
import { unpacked } from "./rules/packing.js";
import { type LoggedPage, named, readPageName } from "./rules/page.js";
import { pageType } from "./rules/page-type.js";

export const pageName = required(
  nonBlankText("The page, such as STATE or topics/billing.md", LIMITS.labelBytes),
);

export interface PageVersion {
  readonly name: string;
  readonly version: number;
  readonly status: LoggedPage["status"];
  readonly modifiedAt: string;
  readonly bytes: number;
  /** Absent where the file was edited, since that does not show by whom. */
  readonly author?: Actor;
}

export function describePage({ name, version, status, modifiedAt, text, author }: LoggedPage): PageVersion {
  return defined({ name, version, status, modifiedAt, bytes: Buffer.byteLength(text), author });
}

export function findPage(here: PagesHere, typed: string): LoggedPage {
  const wanted = readPageName(typed);
  const unreadable = named(here.skipped, wanted);
  if (unreadable)
    throw new RookeryError("invalid_input", `${unreadable.name} was not read.`, `It ${unreadable.reason}`);
  const page = loggedAs(here, wanted);
  if (page && !isRevoked(here, page)) return page;
  const hint = didYouMean(
    wanted,
    here.files.map((file) => file.name),
  );
  const nextStep = here.on ? "`rookery project status` lists the pages." : "Run `rookery project on` first.";
  throw new RookeryError("not_found", `This project has no page ${quote(wanted)}.`, hint + nextStep);
}

/** The version that this checkout's file holds, with the file's text. The latest where there is no file. */
export async function asInFile(context: Context, here: PagesHere, latest: LoggedPage): Promise<LoggedPage> {
  const file = named(here.files, latest.name);
  const held = file && (await context.read((snapshot) => versionIn(snapshot, here, file)));
  const page = await versionOf(context, latest, held ?? latest.version);
  return { ...page, text: file?.text ?? page.text };
}

export async function versionOf(context: Context, latest: LoggedPage, version: number): Promise<LoggedPage> {
  const page =
    version === latest.version
      ? latest
      : await lastVersion(context, latest, (one) => one.version === version);
  if (page?.status === "current") return page;
  const problem = page
    ? `${latest.name} was removed at version ${version}.`
    : `${latest.name} has no version ${version}.`;
  throw new RookeryError(
    "not_found",
    problem,
    "`rookery page history` lists its versions, and `rookery page restore` brings one back.",
  );
}

export async function lastVersion(
  context: Context,
  page: LoggedPage,
  fits: (version: LoggedPage) => boolean,
): Promise<LoggedPage | undefined> {
  let found: LoggedPage | undefined;
  for (const version of await versionsOf(context, page)) if (fits(version)) found = version;
  return found;
}

/** The oldest first, and one at a time: together their texts may not fit in memory. */
export async function versionsOf(context: Context, { id }: LoggedPage): Promise<Iterable<LoggedPage>> {
  return versionsIn(parseHistory(await context.read((snapshot) => snapshot.eventsOf(id))));
}

function* versionsIn(history: readonly LogEvent[]): Generator<LoggedPage> {
  const type: RecordType<LoggedPage> = pageType;
  let page: LoggedPage | undefined;
  for (const event of unpacked(history)) {
    page = advance(type, page, event);
    if (page?.event === event.id) yield page;
  }
}
