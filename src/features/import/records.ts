import { ULID } from "../../core/ids.js";
import { importedId } from "../../core/imported-ids.js";
import { LIMITS } from "../../core/limits.js";
import { sameJson } from "../../core/objects.js";
import { notify } from "../../engine/extension-points.js";
import { type AnyRecord, stateOf } from "../../engine/find.js";
import type { Writer } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import { personaIds, unknownPersona } from "../personas/index.js";
import { isPurged } from "../records/index.js";
import { isClosed } from "../work/index.js";
import type { Authors } from "./authors.js";
import { follow, hasStrayed } from "./follow.js";
import type { ImportedRecord } from "./formats/entry.js";
import { memoryTaker, repeatsAmong } from "./memories.js";
import { type ImportStep, type Prepared, prepare } from "./prepare.js";
import type { Projects } from "./projects.js";
import type { Run } from "./run.js";
import type { Frame, Taker } from "./taker.js";
import { PRESENT } from "./tally.js";
import { kudosTaker, memoTaker, todoTaker } from "./work.js";

const TAKERS: Record<ImportedRecord["type"], Taker> = {
  memory: memoryTaker,
  todo: todoTaker,
  memo: memoTaker,
  kudos: kudosTaker,
};

/** These say nothing on whether a record's text and state are later than the source's. */
const HOUSEKEEPING = /\.(?:withdrawn|reinstated|moved|linked|unlinked|reconfirmed|renewed)$/;

/** Takes in memories, todos, memos and kudos, a batch at a time. */
export class Records {
  readonly #run: Run;
  readonly #authors: Authors;
  readonly #projects: Projects;
  readonly #mayRepeat: boolean;
  readonly #personas = new Set<string>();
  #decisions: string[] = [];

  constructor(run: Run, authors: Authors, projects: Projects, mayRepeat = false) {
    this.#run = run;
    this.#authors = authors;
    this.#projects = projects;
    this.#mayRepeat = mayRepeat;
  }

  async take(entries: readonly Prepared["entry"][]): Promise<void> {
    const run = this.#run;
    const { context, tally } = run;
    const ready: Prepared[] = [];
    for (const [entry, id] of await context.read((snapshot) => this.#notYetHere(snapshot, entries))) {
      const destination = await this.#projects.destinationOf(entry.project);
      const record = await tally.attempt(entry.place, () => prepare(run, entry, id, destination));
      if (record) ready.push(record);
    }
    if (ready.length === 0) return;
    const repeats = this.#mayRepeat ? await repeatsAmong(context, ready) : new Set();
    await run.write(async (writer) => {
      for (const record of ready) {
        const { place, type } = record.entry;
        const taken =
          !repeats.has(record.id) && (await tally.attempt(place, () => this.#store(writer, record)));
        if (taken === false) tally.skip(place, PRESENT);
        else if (taken) tally.add(record.fields.kind === "turn" ? "turn" : type);
      }
    });
  }

  /** `coming` are the personas that a dry run would add. */
  async finish(coming: ReadonlySet<string>): Promise<void> {
    const { context, tally, importOptions } = this.#run;
    if (!importOptions.dryRun) tally.warn(...(await notify(context, "afterMemoryChange", this.#decisions)));
    if (this.#personas.size === 0) return;
    const known = new Set([...(await personaIds(context)), ...coming]);
    for (const persona of this.#personas) tally.warn(...unknownPersona(persona, known));
  }

  /** Sorts out what a second run need not even check. */
  async #notYetHere(
    snapshot: Snapshot,
    entries: readonly Prepared["entry"][],
  ): Promise<[Prepared["entry"], string][]> {
    const run = this.#run;
    const wanted: [Prepared["entry"], string][] = [];
    for (const entry of entries) {
      const formerId = entry.formerId?.trim() || undefined;
      // A note or a row that this home exported names its record.
      const own = formerId !== undefined && ULID.test(formerId) && (await snapshot.record(formerId));
      const id = own ? formerId : importedId(run.family, entry.key, formerId);
      if (formerId !== undefined && (entry.fields as Prepared["fields"] | null)?.kind !== "turn")
        run.noteId(entry.key, id);
      const filed = await snapshot.record(id);
      if (filed) run.meet(filed.sequence);
      const known = filed?.state as AnyRecord | undefined;
      if (own || (known && !known.withdrawn && !entry.steps?.length && !hasStrayed(known, entry)))
        run.tally.skip(entry.place, PRESENT);
      else wanted.push([entry, id]);
    }
    return wanted;
  }

  /** Whether anything changed. */
  async #store(writer: Writer, record: Prepared): Promise<boolean> {
    const run = this.#run;
    const taker = TAKERS[record.entry.type];
    const known = await stateOf<AnyRecord>(writer.transaction, record.id);
    if (known && (isPurged(known) || known.type !== taker.type.name)) return false;
    const author = await this.#authors.author(writer, record.entry.author);
    let state = known ?? (await taker.create(run, writer, record, await this.#frame(writer, record, author)));
    if (state.withdrawn) {
      const { placement } = await this.#frame(writer, record, state.owner);
      const moved = sameJson(placement, state.placement)
        ? []
        : [{ type: `${state.type}.moved`, payload: { placement } }];
      state = await writer.commit(
        taker.type,
        state,
        [...moved, { type: `${state.type}.reinstated`, payload: {} }],
        run.by(),
      );
    }
    for (const step of known ? await newSteps(run, writer.transaction, state, record.steps) : record.steps) {
      const by = step.by ? await this.#authors.author(writer, step.by) : author;
      for (const [change, actor = by] of taker.steps(state, step, by))
        state = await writer.commit(taker.type, state, [change], run.by(actor, step.at));
    }
    const isNews = state.version !== known?.version;
    if (hasStrayed(state, record.entry)) {
      const followed = await follow(run, writer, state, record);
      if (!isNews && followed.version !== state.version) run.tally.addBeside("update");
    }
    if (!isNews) return false;
    if (state.type === "memory") {
      const { kind, persona } = state.content;
      if (kind === "decision")
        this.#decisions = [...this.#decisions.slice(1 - LIMITS.pages.firstDecisions), state.id];
      if (persona !== undefined) this.#personas.add(persona);
    }
    return true;
  }

  async #frame(writer: Writer, { entry, destination }: Prepared, owner: Frame["owner"]): Promise<Frame> {
    const visibility = this.#run.visibility(entry.visibility);
    const named = "to" in entry && entry.to ? await this.#authors.actor(writer, entry.to) : undefined;
    // Nobody could take it from the pool.
    const to = named ?? (entry.type === "todo" && isClosed(visibility) ? owner : undefined);
    const project = await this.#projects.idOf(writer, destination);
    return { owner, to, placement: TAKERS[entry.type].place(visibility, project, owner, to) };
  }
}

/**
 * Those that are later than the record's last change, so that a correction made here stands. Sources that
 * give only the day can change twice at one time, so the last step is tried again if it is just as late.
 */
async function newSteps(
  run: Run,
  snapshot: Snapshot,
  state: AnyRecord,
  steps: readonly ImportStep[],
): Promise<readonly ImportStep[]> {
  if (steps.length === 0 || (state.type === "memory" && state.forgotten)) return [];
  const times = (await run.historyOf(snapshot, state.id))
    .filter(({ type }) => !HOUSEKEEPING.test(type))
    .map(({ time }) => time);
  const latest = times.toSorted().at(-1) ?? state.updatedAt;
  const later = steps.filter(({ at = "" }) => at > latest);
  return later.length > 0 ? later : steps.slice(-1).filter(({ at }) => at === latest);
}
