import { type Actor, isTeammate } from "../../core/actors.js";
import { inLogOrder, type LogEvent } from "../../core/events.js";
import type { RecordState } from "../../core/records.js";
import { findSecrets } from "../../core/secrets/mask.js";
import { wordsOfName } from "../../core/secrets/names.js";
import { originalOf } from "../../core/three-way.js";
import { stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { recordTypeNamed } from "../../engine/record-types.js";
import { parseStored } from "../../engine/replay.js";
import type { Snapshot } from "../../store/port.js";
import { isUnsharedPin, type Memory, successorOf } from "../memory/index.js";
import { type LoggedPage, pageRecordId, recordNamedBy, withoutErased } from "../pages/index.js";
import { isByOwnAgent, type Sorted, sortOutRecord } from "./git/holding.js";
import { sortOutPage } from "./git/holding-pages.js";
import type { Keep } from "./git/keep.js";
import type { Ledger } from "./git/ledger.js";
import { withName } from "./git/people.js";
import { sharedIn, withdrawal } from "./git/sharing.js";
import type { Outgoing } from "./publish.js";
import { type Team, teamOf } from "./team.js";

/** A record with something of an agent's that waits for a human. */
export interface Waiting {
  readonly record: RecordState;
  readonly project: string;
  readonly by: Actor;
  /** The team has nothing of it yet. */
  readonly isNew: boolean;
  readonly words: readonly string[];
}

/** What a human has agreed to. */
export interface Consent {
  /** The ids of events at which they did. It grows as `agrees` says yes. */
  readonly passed: Set<string>;
  agrees(record: RecordState): boolean;
}

interface Judged extends Sorted {
  readonly sequences: ReadonlyMap<string, number>;
  readonly wasShared: boolean;
}

const LONGEST_LINE_OF_SUCCESSORS = 100;

/** Nothing for a keep that is not shared. */
export async function outboxOf(
  context: Context,
  keep: Keep,
  ledger: Ledger,
  consent: Consent = { passed: new Set(keep.passed), agrees: () => false },
): Promise<Outbox | undefined> {
  if (keep.audience !== "shared") return undefined;
  return new Outbox(await context.read((snapshot) => teamOf(snapshot, keep)), ledger, consent);
}

/** Decides, record by record, what goes to one shared keep in one sync. */
export class Outbox {
  readonly team: Team;
  readonly waiting: Waiting[] = [];
  /** The records that the next sync must look at again, though they may have no new event. */
  readonly undecided = new Set<string>();
  /** Pins that an earlier release made `workspace` by default. They stay here. */
  readonly pins = new Set<string>();
  readonly #ledger: Ledger;
  readonly #consent: Consent;
  readonly #judged = new Map<string, Judged>();

  constructor(team: Team, ledger: Ledger, consent: Consent) {
    this.team = team;
    this.#ledger = ledger;
    this.#consent = consent;
  }

  async eventsOf(snapshot: Snapshot, record: RecordState): Promise<Outgoing[]> {
    const project = sharedIn(record, this.team.projects);
    if (project === undefined && (record.version === 1 || !("placement" in record))) return [];
    const { leaving, held, words, sequences, wasShared } = await this.#judge(snapshot, record);
    if (held.length > 0) {
      this.waiting.push({ record, project: project!, by: held.at(-1)!.actor, isNew: !wasShared, words });
      this.undecided.add(record.id);
    }
    if (this.team.keptBack.has(record.id)) this.undecided.add(record.id);

    const type = recordTypeNamed(record.type);
    const visible = (id: string): Promise<boolean> => this.#isTeams(snapshot, id);
    const found = [];
    for (const event of leaving) {
      if (await this.#restsOnHeld(snapshot, event)) {
        this.undecided.add(record.id);
        continue;
      }
      const cleaned = event.payload !== null && type.censored ? await type.censored(event, visible) : event;
      found.push({
        sequence: sequences.get(event.id)!,
        event: inPublic(cleaned, this.team),
        record,
        project,
      });
    }
    return found;
  }

  async #judge(snapshot: Snapshot, record: RecordState): Promise<Judged> {
    const known = this.#judged.get(record.id);
    if (known) return known;
    const stored = await snapshot.eventsOf(record.id);
    const sequences = new Map(stored.map(({ event, sequence }) => [String(event.id), sequence]));
    const history = inLogOrder(stored.map(parseStored));
    const isThere = ({ id }: LogEvent): boolean => this.#ledger.held.has(sequences.get(id)!);
    let sorted = await this.#sortOut(snapshot, record, history, isThere);
    if (sorted.held.length > 0 && this.#consent.agrees(record)) {
      this.#consent.passed.add((record.type === "page" ? sorted.held : history).at(-1)!.id);
      sorted = await this.#sortOut(snapshot, record, history, isThere);
    }
    const judged = { ...sorted, sequences, wasShared: history.some(isThere) };
    this.#judged.set(record.id, judged);
    return judged;
  }

  async #sortOut(
    snapshot: Snapshot,
    record: RecordState,
    history: readonly LogEvent[],
    isThere: (event: LogEvent) => boolean,
  ): Promise<Sorted> {
    const { projects, keptBack } = this.team;
    const type = recordTypeNamed(record.type);
    const only = (leaving: LogEvent[]): Sorted => ({ leaving, held: [], words: [] });
    const wasShared = history.some(isThere);
    if (sharedIn(record, projects) === undefined)
      return only(
        history.flatMap((event) => (wasShared && !isThere(event) && withdrawal(event, projects)) || []),
      );
    // Nobody needs the remains of what never left.
    const { status } = type.listing(record);
    if (!wasShared && (status === "removed" || (status === "purged" && !(await tellsNextId(record)))))
      return only([]);
    if (!wasShared && status === "purged") return only(history.map(withoutErased));
    if (!wasShared && record.type === "memory" && isUnsharedPin(record as Memory)) {
      if (status === "current" && !isTeammate((record as Memory).owner.id)) this.pins.add(record.id);
      return only([]);
    }

    const standing = { isThere, passed: this.#consent.passed, keptBack: keptBack.has(record.id) };
    if (record.type !== "page") return sortOutRecord(type, history, projects, standing);
    return sortOutPage(history, {
      ...standing,
      isAgents: await this.#isCopyOfAgents(snapshot, record as LoggedPage),
      tellsOfHeld: async (line) => {
        const id = recordNamedBy(line);
        if (id === undefined || !(await stateOf(snapshot, id))) return false;
        return !(await this.#isTeams(snapshot, id));
      },
    });
  }

  /** Whether the team has the record, or gets it in this sync. */
  async #isTeams(snapshot: Snapshot, id: string): Promise<boolean> {
    const record = await stateOf(snapshot, id);
    if (!record || sharedIn(record, this.team.projects) === undefined) return false;
    const { wasShared, leaving } = await this.#judge(snapshot, record);
    return wasShared || leaving.length > 0;
  }

  /** A link waits for its other end. So does a retirement, or what an agent may not tell would still take the team's memory away. */
  async #restsOnHeld(snapshot: Snapshot, event: LogEvent): Promise<boolean> {
    const { other, replacement } = (event.payload ?? {}) as { other?: string; replacement?: { id?: string } };
    const retires = event.type === "memory.superseded";
    let target = await stateOf<Memory>(snapshot, (retires ? replacement?.id : other) ?? "");
    if (!target) return false;
    for (let left = retires ? LONGEST_LINE_OF_SUCCESSORS : 0; left > 0; left -= 1) {
      const next: Memory | undefined = await stateOf<Memory>(snapshot, successorOf(target)?.id ?? "");
      if (!next || (await this.#isTeams(snapshot, target.id))) break;
      target = next;
    }
    const { held, wasShared } = await this.#judge(snapshot, target);
    if (!retires) return held.length > 0 && !wasShared;
    return held.length > 0 || (isByOwnAgent(event) && !(await this.#isTeams(snapshot, target.id)));
  }

  /** The version that loses a conflict becomes a page of its own, logged by whoever syncs. */
  async #isCopyOfAgents(snapshot: Snapshot, { project, name }: LoggedPage): Promise<boolean> {
    const original = originalOf(name);
    if (original === undefined) return false;
    for (let purges = 0; ; purges += 1) {
      const stored = await snapshot.eventsOf(pageRecordId(project, original, purges));
      if (stored.length === 0) return false;
      if (stored.some((one) => !this.#ledger.held.has(one.sequence) && isByOwnAgent(parseStored(one))))
        return true;
    }
  }
}

/** A page's purge decides the id of its next record. Under a name with a secret, no next one would leave. */
async function tellsNextId(record: RecordState & { readonly name?: string }): Promise<boolean> {
  return record.type === "page" && (await findSecrets(wordsOfName(record.name!))).length === 0;
}

/** A receipt may name records that only its writer could see. */
export function inPublic({ idempotency: _, source, ...event }: LogEvent, { names }: Team): LogEvent {
  return withName(
    { ...event, source: source?.harness === undefined ? undefined : { harness: source.harness } },
    names[0]!,
  );
}
