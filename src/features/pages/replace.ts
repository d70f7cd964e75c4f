import { invalidField, RookeryError } from "../../core/errors.js";
import { describeBytes, LIMITS } from "../../core/limits.js";
import type { Context } from "../../engine/operation.js";
import { enterProject, seeProject } from "../projects/index.js";
import { followedText, keepingEntries } from "./decision-entries.js";
import { loggedAs, type PagesHere, pagesHere, requireTrusted } from "./here.js";
import { logPage } from "./log.js";
import { listInIndex, refreshIfAble, versionIn } from "./refresh.js";
import { named } from "./rules/page.js";

export interface PageWritten {
  readonly name: string;
  readonly version: number;
}

/** The check and the write happen under the store's lock, so of two writers one is refused. */
export async function replacePage(
  context: Context,
  wanted: string,
  text: string,
  expected?: number,
): Promise<PageWritten> {
  const checkout = requireTrusted(context);
  const seenProject = await seeProject(context);
  const written = await context.write(async (writer) => {
    const { transaction } = writer;
    const project = await enterProject(context, writer, seenProject!);
    const here = await pagesHere(context, transaction, checkout);
    requireRoom(here, wanted, text);
    const [file, known] = [named(here.files, wanted), loggedAs(here, wanted)];
    const latest = known?.version ?? 0;
    const version = file ? ((await versionIn(transaction, here, file)) ?? latest + 1) : latest;
    // Versions that other checkouts have logged since then left this file as it was.
    const read = expected ?? (file ? -1 : version);
    if (read < version || read > Math.max(version, latest)) throw stale(wanted, version, expected);

    const kept = { name: file?.name ?? wanted, text: keepingEntries(text, file?.text ?? "") };
    const next = {
      name: kept.name,
      text: await followedText(transaction, kept, here.projects),
      modifiedAt: context.now.toISOString(),
    };
    if (known && next.text === file?.text) return { name: next.name, version };
    const page = await logPage(writer, here, next, { project, inFile: false });
    await here.folder.write(next.name, next.text);
    if (!file) await listInIndex(context, here, [next]);
    return { name: page.name, version: page.version };
  });
  await refreshIfAble(context);
  return written;
}

function requireRoom({ on, files, skipped }: PagesHere, wanted: string, text: string): void {
  if (!on)
    throw new RookeryError("wrong_state", "Project memory is off here.", "Run `rookery project on` first.");
  const unreadable = named(skipped, wanted);
  if (unreadable)
    throw new RookeryError("wrong_state", `${unreadable.name} was left as it is.`, `It ${unreadable.reason}`);
  const others = files.filter((file) => file !== named(files, wanted));
  const bytes = [...others, { text }].reduce((sum, file) => sum + Buffer.byteLength(file.text), 0);
  const { count, totalBytes } = LIMITS.pages;
  if (others.length < count && bytes <= totalBytes) return;
  throw invalidField(
    "text",
    `would take project memory past ${count} pages or ${describeBytes(totalBytes)}`,
    "Remove what is outdated.",
  );
}

function stale(page: string, version: number, expected: number | undefined): RookeryError {
  const [problem, nextStep] =
    version === 0
      ? [`There is no page ${page} yet.`, "Leave out the expected version to start it."]
      : [
          `${page} is at version ${version}${expected === undefined ? ", and no version was expected" : `, not ${expected}`}.`,
          `Read it again, merge your changes, then write with expected version ${version}.`,
        ];
  return new RookeryError("stale_version", problem, nextStep, { details: { currentVersion: version } });
}
