import { STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { fitPage } from "../../core/paging.js";
import { choices, idempotencyKey, integer, limit } from "../../engine/fields.js";
import { operation } from "../../engine/operation.js";
import { personOf } from "../agents/index.js";
import { SCOPE_FIELDS, selectMemories } from "../memory/index.js";
import {
  decideThresholds,
  settingsOf,
  settingsRecordId,
  settingsType,
  type Thresholds,
  thresholdsOf,
} from "../projects/index.js";
import { FINDING_KINDS, type Finding, type FindingKind } from "./finding.js";
import { scanMemories } from "./scan-memories.js";
import { scanPins } from "./scan-pins.js";
import { scanTodos } from "./scan-todos.js";

export interface Scanned {
  readonly findings: Finding[];
  /** Of all there are, shown or not. */
  readonly counts: Partial<Record<FindingKind, number>>;
  readonly omitted: number;
}

const MOST_DAYS = 36_500;
const THRESHOLD_FIELDS = {
  staleDays: integer("A todo is stale after this many days without a change: 21 at first", MOST_DAYS),
  unusedDays: integer("A memory is unused after this many days without a recall: 60 at first", MOST_DAYS),
  wellLinked: integer("With this many links, a memory is never unused: 3 at first", LIMITS.links),
};

export const scan = operation({
  summary:
    "Find what is proposed, in conflict, stale, unverified, doubled, unused or over. It proposes, and changes nothing",
  fields: {
    only: choices("Only these findings", FINDING_KINDS),
    agent: SCOPE_FIELDS.agent,
    allProjects: SCOPE_FIELDS.allProjects,
    limit: limit(LIMITS.scan),
    ...THRESHOLD_FIELDS,
  },
  readOnly: true,
  served: true,
  run: (context, { only, agent, allProjects, limit: most = LIMITS.scan.usual, ...given }): Promise<Scanned> =>
    context.read(async (snapshot) => {
      const kinds = FINDING_KINDS.filter((kind) => !only?.length || only.includes(kind));
      const thresholds = { ...thresholdsOf(await settingsOf(context, snapshot)), ...given };
      const selection = await selectMemories(context, snapshot, {
        agent,
        allProjects,
        kind: [...STATEMENT_KINDS],
      });
      const all = [
        ...(await scanPins(context, snapshot, selection)),
        ...(kinds.some((kind) => !kind.endsWith("-todo") && kind !== "proposal")
          ? await scanMemories(context, snapshot, selection, thresholds)
          : []),
        ...(kinds.some((kind) => kind.endsWith("-todo"))
          ? await scanTodos(context, snapshot, selection, thresholds)
          : []),
      ];
      const groups = kinds
        .map((kind) => all.filter((one) => one.kind === kind))
        .filter((group) => group.length > 0);
      // The kinds take turns, so that many of one cannot hide the first of another.
      const inTurns = Array.from({ length: most }, (_, turn) =>
        groups.flatMap((group) => group[turn] ?? []),
      ).flat();
      const kept = new Set(fitPage(inTurns, most));
      return {
        findings: groups.flatMap((group) => group.slice(0, most).filter((one) => kept.has(one))),
        counts: Object.fromEntries(groups.map((group) => [group[0]!.kind, group.length])),
        omitted: groups.reduce((sum, group) => sum + group.length, -kept.size),
      };
    }),
});

export const setThresholds = operation({
  summary: "Show or change the thresholds that scan goes by",
  fields: { ...THRESHOLD_FIELDS, idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  run: (context, { idempotencyKey: _, ...wanted }): Promise<Thresholds> =>
    context.write(async (writer) => {
      const person = personOf(context.principal);
      const settings = await settingsOf(context, writer.transaction);
      const changes = decideThresholds(settings, person, defined(wanted));
      return thresholdsOf(
        changes.length > 0
          ? await writer.commit(settingsType, settings ?? settingsRecordId(person), changes)
          : settings,
      );
    }),
});
