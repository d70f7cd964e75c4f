import { LIMITS } from "../../core/limits.js";
import { plural } from "../../core/text.js";
import { type Held, heldOf } from "./consent.js";
import type { TakenIn } from "./exchange.js";
import type { Junk } from "./git/junk.js";
import type { Keep } from "./git/keep.js";
import type { FileConflict } from "./git/merge.js";
import { isWorthNaming, mentionOf, type Retired, type SyncMention } from "./news.js";
import type { Outbox } from "./outbox.js";
import type { Outgoing } from "./publish.js";
import { problemsIn } from "./pull.js";
import type { Race } from "./races.js";

export interface KeepSynced {
  readonly keep: string;
  readonly folder: string;
  committed: boolean;
  pushed: boolean;
  /** Events. An agent is not told the numbers of the home's keep, which count what is hidden from it. */
  sent?: number;
  received?: number;
  /** How many files the pull added, changed or deleted here, and the first hundred of them. */
  receivedFiles: number;
  changedFiles: string[];
  /** The first hundred of what is new or changed here, of the memories that are no longer current, and of what left for a team. */
  arrived: SyncMention[];
  retired: Retired[];
  shared: SyncMention[];
  /** The first hundred of what waits for a human to pass it on, and how many there are. */
  held: Held[];
  heldCount: number;
  /** Files and pages that both sides changed in the same lines. */
  conflicts: FileConflict[];
  races: Race[];
  /** By the junk filter. */
  skipped: readonly Junk[];
  warnings: string[];
}

export function emptyReport({ name, folder }: Keep): KeepSynced {
  return {
    keep: name,
    folder,
    committed: false,
    pushed: false,
    receivedFiles: 0,
    changedFiles: [],
    arrived: [],
    retired: [],
    shared: [],
    held: [],
    heldCount: 0,
    conflicts: [],
    races: [],
    skipped: [],
    warnings: [],
  };
}

export function noteTakenIn(report: KeepSynced, { ledger, added, races, arrived, retired }: TakenIn): void {
  report.received = (report.received ?? 0) + added;
  report.arrived = joined(report.arrived, arrived);
  report.retired = joined(report.retired, retired);
  report.races.push(...races);
  report.warnings.push(...problemsIn(ledger));
}

export async function noteGivenOut(
  report: KeepSynced,
  events: readonly Outgoing[],
  { waiting, pins }: Outbox,
): Promise<void> {
  const leaving = events.flatMap(({ record, project }) =>
    record && project && isWorthNaming(record) ? record : [],
  );
  report.shared = joined(report.shared, [...new Set(leaving)].slice(0, LIMITS.listItems).map(mentionOf));
  report.held = await Promise.all(waiting.slice(0, LIMITS.listItems).map(heldOf));
  report.heldCount = waiting.length;
  if (pins.size > 0)
    report.warnings.push(
      `${plural(pins.size, "pin")} stayed here, since nobody named the team. \`rookery revise ID --visibility workspace\` shares one.`,
    );
}

function joined<Item extends SyncMention>(before: readonly Item[], added: readonly Item[]): Item[] {
  return [...new Map([...before, ...added].map((item) => [item.id, item])).values()].slice(
    0,
    LIMITS.listItems,
  );
}
