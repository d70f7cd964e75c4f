import { msOf } from "../../core/clock.js";
import type { Selection } from "../../core/selection.js";
import { plural } from "../../core/text.js";
import { DAY_MS } from "../../core/time.js";
import { LINK_WEIGHTS, recallsById, UNUSED, weightAt } from "../../core/usage.js";
import { scanRecords } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { MOST_CONFLICTS, mayDisagree } from "../../search/conflicts.js";
import { findLookalikes } from "../../search/lookalikes.js";
import type { Snapshot } from "../../store/port.js";
import { anchorsIn, type Memory, readersOf, usageOf } from "../memory/index.js";
import { personaIds, whosePattern } from "../personas/index.js";
import { projectsHere, type Thresholds } from "../projects/index.js";
import { type Finding, finding } from "./finding.js";

/** As little of a memory as the scan needs, since all are held at once. */
interface Entry {
  readonly id: string;
  readonly text: string;
  readonly key?: string;
  readonly people?: readonly string[];
  readonly scope: string;
  readonly readers: string;
  readonly createdAt: string;
  readonly confirmedAt?: string;
  /** When it was last changed or was imported, or falls due if that is later. */
  readonly touched: number;
  readonly pin?: boolean;
  readonly verify?: string;
}

const PAGE = 256;
/** One finding names no more than one command takes comfortably. */
const MOST_IN_GROUP = 20;

export async function scanMemories(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
  thresholds: Thresholds,
): Promise<Finding[]> {
  const query = { ...selection, statuses: ["current"] };
  const total = await snapshot.count(query);
  const anchorsOf = anchorsIn(
    context,
    (await projectsHere(context, snapshot)).map(({ id }) => id),
  );
  const personas = await personaIds(context);
  const [entries, changed, links] = [[] as Entry[], [] as Finding[], [] as (readonly [string, string])[]];
  for await (const { state } of scanRecords(snapshot, query, PAGE)) {
    const memory = state as Memory;
    const entry = entryOf(memory, personas);
    context.progress("Reading memories", entries.push(entry), total);
    for (const { id } of memory.links ?? []) links.push([memory.id, id]);
    const { stale, remark } = await anchorsOf(memory);
    const advice = stale
      ? "Check that it still holds."
      : "Reconfirm it, so that it is found by the new path.";
    if (remark) changed.push(finding("changed-file", `${remark}. ${advice}`, [entry], reconfirming(entry)));
  }
  entries.reverse();
  return [
    ...changed,
    ...lookalikesIn(context, entries),
    ...(await byUse(context, snapshot, entries, links, thresholds)),
  ];
}

function entryOf(memory: Memory, personas: ReadonlySet<string>): Entry {
  const { id, content, placement, createdAt, confirmedAt, updatedAt } = memory;
  const { text, key, people, pin, verify, due = updatedAt } = content;
  const scope = [placement.project, whosePattern(memory, personas)].join();
  const readers = readersOf(memory).join();
  return {
    id,
    text,
    key,
    people,
    scope,
    readers,
    createdAt,
    confirmedAt,
    touched: Math.max(Date.parse(updatedAt), msOf(memory.order), Date.parse(due)),
    pin,
    verify,
  };
}

/** `entries` are in the order in which they were said. */
function lookalikesIn({ progress }: Context, entries: readonly Entry[]): Finding[] {
  const mayPair = (first: number, second: number, relation: string): boolean => {
    const [a, b] = [entries[first]!, entries[second]!];
    if (!mayDisagree(a, b)) return false;
    if (relation === "duplicate") return a.readers === b.readers;
    // Someone who has checked both since the later was stored has found both true.
    return ![a, b].every(({ confirmedAt = "" }) => confirmedAt >= a.createdAt && confirmedAt >= b.createdAt);
  };
  const { duplicates, conflicts } = findLookalikes(entries, mayPair, (done) =>
    progress("Comparing", done, entries.length),
  );
  const latestFirst = (group: readonly number[]): Entry[] => {
    const members = group.toReversed().map((index) => entries[index]!);
    const keyed = members.find(({ key }) => key !== undefined);
    return members.filter((member) => member.key === undefined || member === keyed).slice(0, MOST_IN_GROUP);
  };
  const merging = (group: readonly Entry[], how?: { outdated: true }): Finding["remedy"] => ({
    operation: "merge",
    input: { ids: group.map(({ id }) => id), ...how },
  });
  return [
    ...duplicates.map(latestFirst).map((group) => {
      // The fullest wording stays.
      const fullest = group.toSorted((a, b) => b.text.length - a.text.length);
      return finding("duplicate", "They say the same.", fullest, merging(fullest));
    }),
    // Many lookalikes are a series, not a dispute.
    ...conflicts
      .filter((group) => group.length <= MOST_CONFLICTS + 1)
      .map(latestFirst)
      .map((group) => {
        const older = { ids: group.slice(1).map(({ id }) => id), reason: "outdated" };
        const remedy = group.every(({ readers }) => readers === group[0]!.readers)
          ? merging(group, { outdated: true })
          : { operation: "forget" as const, input: older };
        return finding(
          "conflict",
          "They seem to disagree. This keeps the latest; if all are true, reconfirm each.",
          group,
          remedy,
        );
      }),
  ];
}

async function byUse(
  context: Context,
  snapshot: Snapshot,
  entries: readonly Entry[],
  links: readonly (readonly [string, string])[],
  { unusedDays, wellLinked }: Thresholds,
): Promise<Finding[]> {
  const now = context.now.getTime();
  const known = new Set(entries.map(({ id }) => id));
  const linked = new Map<string, Set<string>>();
  for (const [a, b] of links.filter((pair) => known.has(pair[1])))
    for (const [from, to] of [
      [a, b],
      [b, a],
    ] as const)
      linked.set(from, (linked.get(from) ?? new Set<string>()).add(to));

  const candidates = entries.filter(
    (entry) => isUnverified(entry) || (!entry.pin && now - entry.touched >= unusedDays * DAY_MS),
  );
  const noted = recallsById(context.ports.recallNotes.read());
  const usage = await usageOf(
    context,
    snapshot,
    candidates.map(({ id }) => id),
    noted,
  );
  const [unverified, unused] = [[] as [number, Finding][], [] as [number, Finding][]];
  for (const entry of candidates) {
    const { count, last, with: others } = usage.get(entry.id) ?? UNUSED;
    const associated = Object.keys(others).filter(
      (id) => known.has(id) && weightAt(others[id]!, now) >= LINK_WEIGHTS.followed,
    );
    const ties = new Set([...(linked.get(entry.id) ?? []), ...associated]).size;
    const idle = Math.floor((now - Math.max(last, entry.touched)) / DAY_MS);
    if (isUnverified(entry)) {
      const reason = `Recalled ${plural(count, "time")} and never checked. To verify: ${entry.verify!.slice(0, 200).toWellFormed()}`;
      unverified.push([
        count + ties + (entry.pin ? count + 1 : 0),
        finding("unverified", reason, [entry], reconfirming(entry)),
      ]);
    } else if (idle >= unusedDays && ties < wellLinked) {
      const remedy = { operation: "forget" as const, input: { ids: [entry.id], reason: "unused" } };
      unused.push([
        idle,
        finding("unused", `Not recalled for ${idle} days. To keep it, reconfirm or pin it.`, [entry], remedy),
      ]);
    }
  }
  return [unverified, unused].flatMap((found) => found.toSorted(([a], [b]) => b - a).map(([, one]) => one));
}

function isUnverified({ verify, confirmedAt }: Entry): boolean {
  return verify !== undefined && confirmedAt === undefined;
}

function reconfirming({ id }: Entry): Finding["remedy"] {
  return { operation: "reconfirm", input: { id } };
}
