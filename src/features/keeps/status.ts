import { join } from "node:path";
import { asRookeryError, hasCode } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { originalOf } from "../../core/three-way.js";
import { phrase } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { homeOf } from "../../engine/workplace.js";
import { keepsFor } from "./choose.js";
import { isOwn, pointersIn, unsavedInKeep } from "./git/checkpoint.js";
import { configOf } from "./git/config.js";
import { explainPath, type PathStatus } from "./git/explain.js";
import { Git } from "./git/git.js";
import type { Junk } from "./git/junk.js";
import type { Keep } from "./git/keep.js";
import { gitFolderOf } from "./git/layout.js";
import { readLedger } from "./git/ledger.js";
import { ignoredIn, readMemfs } from "./git/memfs.js";
import type { FileConflict } from "./git/merge.js";
import { describeMirror, pendingIn, planMirror } from "./git/mirror.js";
import { addressOf, trackingRef } from "./git/remote.js";
import { type CappedFile, cappedFiles } from "./git/size-gate.js";
import { countUnpushed } from "./git/unpushed.js";
import { describeIgnored } from "./git/vital.js";
import { leftOutOf } from "./left-out.js";
import { locate } from "./locate.js";
import { outboxOf } from "./outbox.js";
import { outgoing } from "./publish.js";
import { problemsIn, scopeOf } from "./pull.js";
import { teamOf } from "./team.js";

export interface KeepSummary
  extends Pick<Keep, "name" | "folder" | "audience" | "agent" | "memfs" | "pushMemfs" | "atEnd" | "last"> {
  /** Its address, without credentials. */
  readonly remote: string;
  /** By name: the projects of a shared keep, and those of this home that another keep leaves out. */
  readonly projects?: string[];
  readonly leftOut?: string[];
  /** The name by which teammates know this person. */
  readonly knownAs?: string;
}

export interface KeepStatus extends KeepSummary {
  /** Nothing is waiting to be committed or pushed, as far as is known without asking the remote. */
  readonly saved: boolean;
  /** The first hundred. One in MEMFS has its whole path. */
  readonly unsavedFiles: string[];
  readonly unsavedEvents: boolean;
  /** How many records and pages wait for a human to pass them on. */
  readonly held: number;
  readonly unpushedCommits: number;
  readonly capped: CappedFile[];
  readonly skipped: readonly Junk[];
  readonly nested: readonly string[];
  /** Capped or mirrored files that an ignore rule of their own repository excludes. */
  readonly ignored: readonly string[];
  readonly conflicts: FileConflict[];
  readonly problems: string[];
}

export const listKeeps = operation({
  summary: "List the keeps",
  fields: {},
  readOnly: true,
  async run(context): Promise<{ items: KeepSummary[] }> {
    return { items: await Promise.all(keepsFor(context).map((keep) => summaryOfKeep(context, keep))) };
  },
});

export const keepStatus = operation({
  summary: "Show what each keep has yet to save, or why one file is not saved. It does not ask the remote",
  fields: { path: phrase("A file or folder to explain", LIMITS.pathBytes) },
  readOnly: true,
  async run(context, input): Promise<{ items: KeepStatus[] } | (PathStatus & { keep?: string })> {
    if (input.path === undefined) {
      const items = [];
      for (const keep of keepsFor(context)) items.push(await statusOf(context, keep));
      return { items };
    }
    try {
      const place = locate(context, input.path);
      return { keep: place.keep.name, ...(await explainPath(place, homeOf(context))) };
    } catch (error) {
      if (!hasCode(error, "not_found", "ambiguous")) throw error;
      return {
        path: context.scope.absolute(input.path),
        saved: false,
        reason: "It is in no keep's folder.",
      };
    }
  },
});

export async function summaryOfKeep(context: Context, keep: Keep): Promise<KeepSummary> {
  const { name, folder, audience, agent, memfs, pushMemfs, atEnd, last } = keep;
  const team = audience === "shared" ? await context.read((snapshot) => teamOf(snapshot, keep)) : undefined;
  const projects = team?.all.filter(({ id }) => team.added.includes(id)).map((project) => project.name);
  const leftOut = (await leftOutOf(context, keep))?.map((project) => project.name);
  const remote = await addressOf(new Git(folder), keep.remote).catch(() => "unknown");
  return defined({
    name,
    folder,
    audience,
    agent,
    remote,
    projects,
    leftOut: leftOut && [...new Set(leftOut)],
    knownAs: team?.names[0],
    memfs,
    pushMemfs,
    atEnd,
    last,
  });
}

async function statusOf(context: Context, keep: Keep): Promise<KeepStatus> {
  const summary = await summaryOfKeep(context, keep);
  try {
    gitFolderOf(keep.folder);
    const [git, config] = [new Git(keep.folder), configOf(keep)];
    const unsaved = await unsavedInKeep(keep, homeOf(context));
    const { paths, junk, nested } = unsaved;
    const memfs = await readMemfs(keep, homeOf(context));
    const ignored = ignoredIn(unsaved, memfs);
    const plan = memfs && planMirror(memfs, keep.folder);
    const inMemfs = plan
      ? [...new Set([...memfs.unsaved.paths, ...pendingIn(plan)])].map((path) => join(memfs.git.folder, path))
      : [];
    const unpushedCommits = await countUnpushed(git, await git.commitAt(trackingRef(keep)));
    const { any, held } = await unsavedInLog(context, keep);
    const unsavedEvents = paths.some(isOwn) || any;
    const copies = await git.list(["ls-files", "-z", "--cached", "--", "*.conflict-*"]);
    return {
      ...summary,
      saved: paths.length + inMemfs.length + unpushedCommits === 0 && !unsavedEvents,
      unsavedFiles: [...paths.filter((path) => !isOwn(path)), ...inMemfs].slice(0, LIMITS.listItems),
      unsavedEvents,
      held,
      unpushedCommits,
      capped: cappedFiles(keep, config),
      skipped: junk.slice(0, LIMITS.listItems),
      nested: [...nested, ...(await pointersIn(git))],
      ignored: ignored.slice(0, LIMITS.listItems),
      conflicts: copies.flatMap((copy) =>
        originalOf(copy) && !paths.includes(copy) ? { file: originalOf(copy)!, copy } : [],
      ),
      problems: [
        ...describeIgnored(ignored),
        ...(plan ? describeMirror(plan, memfs) : []),
        ...problemsIn(readLedger(keep.folder)),
      ],
    };
  } catch (error) {
    const nothing = {
      unsavedFiles: [],
      unsavedEvents: false,
      held: 0,
      unpushedCommits: 0,
      capped: [],
      skipped: [],
      nested: [],
      ignored: [],
      conflicts: [],
    };
    return { ...summary, saved: false, ...nothing, problems: [asRookeryError(error).message] };
  }
}

async function unsavedInLog(context: Context, keep: Keep): Promise<{ any: boolean; held: number }> {
  const { sequence } = await context.read((snapshot) => snapshot.head());
  const ledger = readLedger(keep.folder);
  const outbox = await outboxOf(context, keep, ledger);
  // What was passed over may belong in the keep under its settings as they are now.
  if (ledger.scope !== scopeOf(outbox?.team, await leftOutOf(context, keep))) ledger.considered = 0;
  let any = false;
  for await (const page of outgoing(context, keep, ledger, sequence, outbox)) {
    any ||= page.length > 0;
    if (any && !outbox) break;
  }
  return { any, held: outbox?.waiting.length ?? 0 };
}
