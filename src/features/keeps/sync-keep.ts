import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, type RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Context } from "../../engine/operation.js";
import { homeOf } from "../../engine/workplace.js";
import { isInside } from "../../machine/paths.js";
import { cleanSegments, cleanUnpushed, hasUnpushedEvents } from "./clean.js";
import { giveOut, takeIn } from "./exchange.js";
import { commit, isOwn, pointersIn, type Unsaved, unsavedInKeep } from "./git/checkpoint.js";
import { configOf, ensureConfig, isStoredConfig, purposeIn, requirePurpose } from "./git/config.js";
import { Git } from "./git/git.js";
import { SCRATCH_REF } from "./git/history.js";
import { exchangeHomeFiles } from "./git/home-files.js";
import { type Keep, keepsFolder } from "./git/keep.js";
import { isSegment } from "./git/layout.js";
import { type Ledger, readLedger, saveLedger } from "./git/ledger.js";
import { commitMemfs, ignoredIn, type Memfs, pushMemfs, readMemfs } from "./git/memfs.js";
import { mergeIn } from "./git/merge.js";
import { describeMirror, mirror } from "./git/mirror.js";
import { restoreConfig, withSoundRepository } from "./git/recovery.js";
import { addressOf, configAt, fetchKeep, push, trackingRef } from "./git/remote.js";
import { followRewrite, staleRefs, wasRewritten } from "./git/rewrite.js";
import { findingsInFiles, requireNoSecret } from "./git/secret-gate.js";
import { requireWithinCaps } from "./git/size-gate.js";
import { baseOf } from "./git/unpushed.js";
import { describeIgnored } from "./git/vital.js";
import { leaveOutInner } from "./left-out.js";
import type { Consent } from "./outbox.js";
import { syncPages } from "./pages.js";
import { type KeepSynced, noteGivenOut, noteTakenIn } from "./report.js";
import { approve, reviewUnpushed } from "./share-review.js";
import { ensureName } from "./team.js";
import { historyOf } from "./upkeep.js";

export interface SyncOptions {
  readonly squash?: boolean;
  readonly agrees?: Consent["agrees"];
  /** Go through every segment for what is purged or left out. */
  readonly clean?: boolean;
}

const MOST_ATTEMPTS = 8;
const BRIEF_CONTENTION =
  /cannot lock ref|failed to (?:update ref|lock)|fetch first|non-fast-forward|incorrect old value/;

/** One keep's sync. It changes `keep` and `report` as it learns, so that both tell what happened also on a failure. */
export class KeepSync {
  readonly #context: Context;
  readonly #keep: Keep;
  readonly #report: KeepSynced;
  readonly #options: SyncOptions;
  readonly #git: Git;
  readonly #home: string;
  #memfs?: Memfs;
  #isMemfsDirty = false;
  #merged = false;

  constructor(context: Context, keep: Keep, report: KeepSynced, options: SyncOptions) {
    this.#options = options;
    this.#context = context;
    this.#keep = keep;
    this.#report = report;
    this.#git = new Git(keep.folder);
    this.#home = homeOf(context);
  }

  run(): Promise<void> {
    const keep = this.#keep;
    const refs = [`refs/heads/${keep.branch}`, trackingRef(keep), SCRATCH_REF];
    const ownsLocks = isInside(keepsFolder(this.#home), keep.folder);
    return withSoundRepository(this.#git, { branch: keep.branch, refs, ownsLocks }, async () => {
      await restoreConfig(this.#git);
      requirePurpose(configOf(keep), keep, keep.folder);
      this.#memfs = await readMemfs(keep, this.#home);
      this.#isMemfsDirty = (this.#memfs?.unsaved.paths.length ?? 0) > 0;
      if (keep.audience === "shared") await ensureName(this.#context, keep);
      await leaveOutInner(this.#context, keep);
      await this.#untilPushed();
      if (this.#memfs && keep.pushMemfs) await pushMemfs(this.#memfs.git);
    });
  }

  async #untilPushed(): Promise<void> {
    const [git, keep] = [this.#git, this.#keep];
    let { tip, offline } = await this.#fetch();
    for (let attempt = 1; ; attempt += 1) {
      if (await wasRewritten(git, tip)) await this.#followRewrite(tip!);
      if (keep.audience === "shared") await reviewUnpushed(keep, tip, this.#home, this.#options.squash);
      const ledger = await this.#checkpoint(tip, offline === undefined);
      if (offline) throw offline;
      const result =
        (await git.commitAt("HEAD")) === tip ? undefined : await push(git, keep.remote, keep.remoteBranch!);
      if (!result || result.ok) {
        this.#report.pushed ||= result !== undefined;
        keep.passed = undefined;
        saveLedger(keep.folder, { ...ledger, pushed: ledger.considered });
        return;
      }
      await sleep(Math.random() * 50 * attempt);
      const before = tip;
      ({ tip, offline } = await this.#fetch());
      if (attempt === MOST_ATTEMPTS || (tip === before && !BRIEF_CONTENTION.test(result.complaint)))
        throw git.failure(
          "push",
          result,
          "The commit stays, and the next sync pushes it. Mend what git names, then sync again.",
        );
    }
  }

  /** Offline, the remote is taken to be as it was last seen. */
  async #fetch(): Promise<{ tip?: string; offline?: RookeryError }> {
    try {
      const { branch, tip } = await fetchKeep(this.#git, this.#keep);
      this.#keep.remoteBranch = branch;
      return { tip };
    } catch (error) {
      if (!hasCode(error, "unreachable")) throw error;
      return { tip: await this.#git.commitAt(trackingRef(this.#keep)), offline: error };
    }
  }

  async #followRewrite(tip: string): Promise<void> {
    const [git, keep] = [this.#git, this.#keep];
    // The segments are about to go, and may have events that neither the log nor the remote has.
    await this.#takeIn();
    await followRewrite(git, keep);
    for (const ref of await staleRefs(git, tip))
      this.#report.warnings.push(`The keep's history was rewritten, and ${ref} still holds the old one.`);
  }

  async #takeIn(): Promise<Ledger> {
    const report = this.#report;
    const taken = await takeIn(this.#context, this.#keep);
    noteTakenIn(report, taken);
    if (taken.added > 0) report.conflicts.push(...(await syncPages(this.#context, "after", report.warnings)));
    return taken.ledger;
  }

  /** Merges what the remote has, exchanges events with the log, and commits. */
  async #checkpoint(tip: string | undefined, willPush: boolean): Promise<Ledger> {
    const [context, git, keep, report] = [this.#context, this.#git, this.#keep, this.#report];
    const base = await baseOf(git, tip);
    if (keep.audience === "home") report.conflicts.push(...exchangeHomeFiles(this.#home, keep.folder));
    if (tip !== undefined && base !== tip) await this.#merge(base, tip);
    // After the merge, so that what is new in MEMFS meets the mirror as other machines have left it.
    if (this.#memfs) {
      const { plan, conflicts } = mirror(this.#memfs, keep.folder);
      report.conflicts.push(...conflicts);
      report.warnings.push(...describeMirror(plan, this.#memfs));
    }
    ensureConfig(keep);

    // Of a sync that stopped at a gate or was killed, the events are in the files and in no commit.
    const { pushed, considered } = readLedger(keep.folder);
    const hasLeftovers =
      keep.audience !== "shared" && willPush && (pushed < considered || (await hasUnpushedEvents(git, tip)));
    const ledger = await this.#takeIn();
    if (keep.audience === "home") report.conflicts.push(...exchangeHomeFiles(this.#home, keep.folder));

    const { agrees = () => false } = this.#options;
    const { sent, blanked } = await giveOut(context, keep, ledger, agrees, async (events, outbox) => {
      await approve(keep, tip, this.#home, events, outbox);
      await noteGivenOut(report, events, outbox);
    });
    if (blanked && !this.#options.clean) report.warnings.push(`Purged text is still in ${historyOf(keep)}.`);
    if (hasLeftovers) await cleanUnpushed(context, keep, git, tip);
    if (this.#options.clean) await cleanSegments(context, keep);
    // After a rejected push, a shared keep writes the same events again.
    report.sent = keep.audience === "shared" ? Math.max(report.sent ?? 0, sent) : (report.sent ?? 0) + sent;
    await this.#save(sent, (await git.commitAt("HEAD")) !== tip);
    return ledger;
  }

  async #merge(base: string | undefined, tip: string): Promise<void> {
    const [git, keep, report] = [this.#git, this.#keep, this.#report];
    const config = await configAt(git, tip);
    // Settings that are the same as ours have been checked.
    if (config && !isStoredConfig(keep.folder, config)) {
      const place = `The remote ${await addressOf(git, keep.remote)}`;
      requirePurpose(purposeIn(config, place), keep, place);
    }
    await this.#save(0, false);
    const { files, conflicts } = await mergeIn(git, base, tip);
    this.#merged = true;
    report.receivedFiles += files.length;
    report.changedFiles = [...new Set([...report.changedFiles, ...files])].slice(0, LIMITS.listItems);
    report.conflicts.push(...conflicts);
  }

  /** The gates, then the commits. `ahead` says that there is something to save even if no file has changed. */
  async #save(events: number, ahead: boolean): Promise<void> {
    const [git, keep, report, memfs] = [this.#git, this.#keep, this.#report, this.#memfs];
    const unsaved = await this.#unsaved();
    const nested = [...unsaved.nested, ...(unsaved.paths.every(isOwn) ? [] : await pointersIn(git))];
    report.skipped = unsaved.junk;
    report.warnings.push(
      ...describeIgnored(ignoredIn(unsaved, memfs)),
      ...nested.map(
        (path) =>
          `${path} is a repository of its own, so its files are not saved. Remove its .git, or ignore it.`,
      ),
    );
    if (unsaved.paths.length === 0 && !ahead && !this.#isMemfsDirty) return;

    report.warnings.push(...requireWithinCaps(keep, configOf(keep), this.#merged));
    if (keep.audience === "shared")
      requireNoSecret(
        await findingsInFiles(
          keep.folder,
          unsaved.paths.filter((path) => !isSegment(path)),
        ),
        keep.allowed,
      );
    if (memfs && this.#isMemfsDirty) await commitMemfs(memfs, this.#home);
    this.#isMemfsDirty = false;
    if (unsaved.paths.length > 0 && (await commit(git, unsaved, events))) report.committed = true;
  }

  #unsaved(): Promise<Unsaved> {
    return unsavedInKeep(this.#keep, this.#home);
  }
}
