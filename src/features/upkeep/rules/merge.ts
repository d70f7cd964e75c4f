import type { Principal } from "../../../core/actors.js";
import { bylineOf } from "../../../core/edits.js";
import { RookeryError } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { sameJson } from "../../../core/objects.js";
import { byLatest } from "../../../search/rankable.js";
import {
  type Content,
  credited,
  decideSupersede,
  edit,
  keyDigestOf,
  type Memory,
  type MemoryChange,
  OPTIONAL_FIELDS,
  readersOf,
  requireCurrent,
  union,
} from "../../memory/index.js";

/** `whose` tells whose pattern a memory is, and gives nothing for one that is no pattern. */
export function requireMergeable(
  memories: readonly Memory[],
  by: Principal,
  whose: (memory: Memory) => string | undefined,
): void {
  requireCurrent(memories, "merged", by);
  const [first] = memories as [Memory];
  const apart = memories.find((other) => !inOneScope(first, other));
  if (apart)
    throw cannotMerge(
      first,
      apart,
      "have different readers or projects",
      "Revise one to match the other, or forget it.",
    );
  const foreign = memories.find((other) => whose(other) !== whose(first));
  if (foreign)
    throw cannotMerge(
      first,
      foreign,
      "are not both patterns of one persona",
      "A summon would lose one of them. Leave them apart, or forget one.",
    );
  const keyed = memories.filter(({ content }) => content.key !== undefined);
  const other = keyed.find(({ content }) => keyDigestOf(content.key) !== keyDigestOf(keyed[0]!.content.key));
  if (other)
    throw cannotMerge(
      keyed[0]!,
      other,
      "are the values of different keys",
      "Clear one key first, or leave them apart.",
    );
}

/** Of those that say the same: the first, unless another holds a key, whose history must go on. */
export function survivorOf(memories: readonly Memory[]): Memory {
  return memories.find(({ content }) => content.key !== undefined) ?? memories[0]!;
}

/** Of a claim that it replaces it takes only the key, whose latest value it must then be. */
export function decideTakeKey(winner: Memory, loser: Memory, now: Date): MemoryChange[] {
  const { key } = loser.content;
  if (key === undefined) return [];
  return edit(winner, { key, at: outdatedAt(loser, winner, now) });
}

export function decideOutdate(loser: Memory, winner: Memory, now: Date, by: Principal): MemoryChange[] {
  return decideSupersede(loser, winner, outdatedAt(loser, winner, now), by);
}

/** It was true until the winner was said, or until now if the winner is the older. */
function outdatedAt(loser: Memory, winner: Memory, now: Date): string {
  return byLatest(winner, loser) < 0 ? winner.content.at : now.toISOString();
}

export function inOneScope(a: Memory, b: Memory): boolean {
  return a.placement.project === b.placement.project && sameJson(readersOf(a), readersOf(b));
}

/** It keeps its own fields, gains those that it lacks, and takes the first one's text unless given another. */
export function decideMerge(
  survivor: Memory,
  memories: readonly Memory[],
  text: string | undefined,
  by: Principal,
): MemoryChange[] {
  const contents = [survivor, ...memories].map(({ content }) => content);
  const gained: Record<string, unknown> = {};
  for (const field of OPTIONAL_FIELDS.filter((name) => name !== "thread"))
    gained[field] = contents.find((content) => content[field])?.[field];
  for (const field of ["tags", "people", "constraints"] as const)
    if (gained[field])
      gained[field] = union(
        field,
        [],
        contents.flatMap((content) => content[field] ?? []),
      );
  const files = new Map(
    contents
      .toReversed()
      .flatMap((content) => content.files ?? [])
      .map((file) => [file.path, file]),
  );
  if (files.size > 0) gained.files = union("files", [], [...files.values()]);
  const wanted = { ...(gained as Partial<Content>), text: text ?? memories[0]!.content.text };
  const changes = edit(survivor, wanted, [], memories.some(({ pinned }) => pinned) ? by : undefined);
  return text === undefined ? credited(changes, bylineOf(memories[0]!, "text").author, by) : changes;
}

function cannotMerge(a: Memory, b: Memory, why: string, nextStep: string): RookeryError {
  return new RookeryError(
    "wrong_state",
    `${shortId(a.id)} and ${shortId(b.id)} ${why}, so they cannot be merged.`,
    nextStep,
  );
}
