import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isTeammate } from "../../core/actors.js";
import type { LogEvent } from "../../core/events.js";
import { describeBytes, LIMITS } from "../../core/limits.js";
import { plural } from "../../core/text.js";
import { VERSION } from "../../core/version.js";
import { type AnyRecord, stateOf } from "../../engine/find.js";
import type { Merger } from "../../engine/merge-events.js";
import type { Context } from "../../engine/operation.js";
import { BATCH_CHARACTERS, BATCH_ENTRIES, rest } from "../../engine/pacing.js";
import { recordTypeOf } from "../../engine/record-types.js";
import type { Transaction } from "../../store/port.js";
import type { Marks, Project } from "../projects/index.js";
import type { Keep } from "./git/keep.js";
import { emptyLedger, type Ledger, noteOf, readLedger, stillHolds } from "./git/ledger.js";
import { withoutNames } from "./git/people.js";
import { type SegmentFile, segmentsIn } from "./git/segments.js";
import { admission, admitsProject } from "./git/sharing.js";
import { leftOutOf } from "./left-out.js";
import { type Pulled, readSegment } from "./read-segment.js";
import { homeKeep, type Team, teamOf } from "./team.js";

/** Takes in what the keep's segments have and the log lacks. Gives the ledger as it then stands. */
export async function pull(context: Context, keep: Keep, merger: Merger): Promise<Ledger> {
  const files = segmentsIn(keep.folder);
  let ledger = readLedger(keep.folder);
  const { anchor } = ledger;
  const last = anchor && (await context.store.rawEvents(anchor.sequence - 1, 1))[0];
  const isLost = !anchor || last?.event.id !== anchor.id;
  if (isLost) ledger = emptyLedger();
  else if (!stillHolds(ledger, keep.folder, files)) ledger = emptyLedger("", ledger.pushed);

  // A teammate's `project.seen` can give a project one more id, whose records were passed over until then.
  for (let done = false; ; done = true) {
    const team =
      keep.audience === "shared" ? await context.read((snapshot) => teamOf(snapshot, keep)) : undefined;
    const scope = scopeOf(team, await leftOutOf(context, keep));
    if (ledger.scope !== scope) ledger = emptyLedger(scope, ledger.pushed);
    else if (done) break;
    await new Pull(context, keep, merger, ledger).all(files, team);
  }
  // Or all that this home ever wrote would count as written offline, and be reported as races.
  if (isLost) ledger.pushed = ledger.held.firstGapAfter(0) - 1;
  return ledger;
}

/** What was passed over under one scope may belong in the keep, or in the log, under another. */
export function scopeOf(team: Team | undefined, leftOut: readonly Project[] = []): string {
  return [VERSION, ...[...(team?.projects ?? leftOut.map(({ id }) => id))].toSorted()].join(" ");
}

class Pull {
  readonly #context: Context;
  readonly #keep: Keep;
  readonly #merger: Merger;
  readonly #ledger: Ledger;
  /** The shared projects that the home's keep leaves out. Nothing where there is no such keep. */
  #notByHome?: ReadonlySet<string>;

  constructor(context: Context, keep: Keep, merger: Merger, ledger: Ledger) {
    this.#context = context;
    this.#keep = keep;
    this.#merger = merger;
    this.#ledger = ledger;
  }

  async all(files: readonly SegmentFile[], team: Team | undefined): Promise<void> {
    const own = team && homeKeep(this.#context);
    const leftOut = own && ((await leftOutOf(this.#context, own)) ?? []);
    this.#notByHome = leftOut && new Set(leftOut.map(({ id }) => id).filter((id) => team.projects.has(id)));
    const { segments } = this.#ledger;
    const unread = files.filter(({ path, stamp }) => segments[path]?.stamp !== stamp || segments[path].waits);
    let [batch, bytes, waiting] = [[] as Pulled[], 0, [] as Pulled[]];
    for (const [index, file] of unread.entries()) {
      batch = batch.concat(this.#read(file, team));
      bytes += file.bytes;
      if (batch.length < BATCH_ENTRIES && bytes < BATCH_CHARACTERS && index < unread.length - 1) continue;
      waiting = waiting.concat(await this.#take(batch));
      [batch, bytes] = [[], 0];
      if (index === unread.length - 1) break;
      this.#context.progress("Reading segments", index + 1, unread.length);
      await rest();
    }
    // An event may come before the one that makes its record.
    for (let before = Infinity; waiting.length > 0 && waiting.length < before; ) {
      const again = waiting;
      [before, waiting] = [again.length, []];
      for (let start = 0; start < again.length; start += BATCH_ENTRIES)
        waiting = waiting.concat(await this.#take(again.slice(start, start + BATCH_ENTRIES)));
    }
    for (const { path } of waiting) segments[path]!.waits = true;
  }

  #read(file: SegmentFile, team: Team | undefined): Pulled[] {
    const { segments } = this.#ledger;
    const { path } = file;
    if (file.bytes > LIMITS.segment.mostBytes) {
      const problem = `${path} is over ${describeBytes(LIMITS.segment.mostBytes)}, which no segment is, and was not read.`;
      segments[path] = { ...noteOf(file, Buffer.alloc(0)), problems: [problem] };
      return [];
    }
    const content = readFileSync(join(this.#keep.folder, path));
    const known = segments[path];
    const from =
      known && !known.problems && !known.waits && content[known.bytes - 1] === "\n".charCodeAt(0)
        ? known.bytes
        : 0;
    const { events, problems } = readSegment(path, content, from);
    segments[path] = { ...noteOf(file, content), ...(problems.length > 0 && { problems }) };
    return events.filter(({ project }) => !team || project === undefined || team.projects.has(project));
  }

  /** Gives those that have to wait. */
  async #take(batch: readonly Pulled[]): Promise<Pulled[]> {
    if (batch.length === 0) return [];
    const waiting: Pulled[] = [];
    const sequences = await this.#context.store.write(async (transaction) => {
      const events =
        this.#keep.audience === "shared"
          ? await this.#admitted(transaction, batch, waiting)
          : batch.map(({ event }) => event);
      return this.#merger.merge(transaction, events);
    });
    for (const sequence of sequences) this.#ledger.held.add(sequence);
    return waiting;
  }

  async #admitted(
    transaction: Transaction,
    batch: readonly Pulled[],
    waiting: Pulled[],
  ): Promise<LogEvent[]> {
    // The verdicts need indexes that are up to date.
    await this.#merger.merge(transaction, []);
    let team = await teamOf(transaction, this.#keep);
    const held = await transaction.sequencesOf(batch.map(({ event }) => event.id));
    const comesWhole = async ({ event, project }: Pulled): Promise<boolean> => {
      if (!this.#notByHome) return false;
      if (this.#notByHome.size === 0) return true;
      const known = await stateOf<AnyRecord>(transaction, event.record);
      return (
        !event.record.startsWith("project:") &&
        !this.#notByHome.has(project ?? known?.placement?.project ?? "")
      );
    };
    const events = [];
    for (const pulled of batch) {
      const { idempotency: _, ...sent } = pulled.event;
      const [event, type] = [withoutNames(sent, team.names), recordTypeOf(sent.type)];
      if (!event || !type) this.#refuse(pulled, "it is not a teammate's event");
      else if (held.has(event.id)) events.push(event);
      // One's own events lack here what only their person may see. The home's keep brings them whole.
      else if (!isTeammate(event.actor.id) && (await comesWhole(pulled))) waiting.push(pulled);
      else if (type.name !== "project") {
        const verdict = admission(
          type,
          event,
          (await transaction.record(event.record))?.state,
          team.projects,
        );
        if (verdict === "take") events.push(event);
        else if (verdict === "wait") waiting.push(pulled);
        else this.#refuse(pulled, verdict.refused);
      } else if (event.payload === null) this.#refuse(pulled, "it names no project");
      else if (admitsProject(team.all, team.added, event.record, (event.payload as { marks: Marks }).marks)) {
        await this.#merger.merge(transaction, [event]);
        events.push(event);
        team = await teamOf(transaction, this.#keep);
      } else waiting.push(pulled);
    }
    return events;
  }

  #refuse({ path, line }: Pulled, reason: string): void {
    const note = this.#ledger.segments[path]!;
    note.problems = [...(note.problems ?? []), `Line ${line} of ${path} was refused: ${reason}.`].slice(
      0,
      LIMITS.segment.problems,
    );
  }
}

export function problemsIn({ segments }: Ledger): string[] {
  const all = Object.values(segments).flatMap(({ problems = [] }) => problems);
  const more = all.length - LIMITS.segment.problems;
  return [
    ...all.slice(0, LIMITS.segment.problems),
    ...(more > 0 ? [`And ${plural(more, "more problem")} in segments.`] : []),
  ];
}
