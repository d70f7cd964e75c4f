import { sameJson } from "../core/objects.js";
import type { Listing, Part, RecordState, RecordType } from "../core/records.js";
import { type Recall, recallsById, UNUSED, usedAgain } from "../core/usage.js";
import { indexWords, linkTerm } from "../search/analyze.js";
import type { SearchEntry } from "../search/search-index.js";
import type { Transaction } from "../store/port.js";

interface Filed<State> {
  readonly state: State;
  readonly sequence: number;
  /** For a rebuild: its words are analysed again, even if its text is the same. */
  readonly anew?: boolean;
}

/**
 * Brings every index in line with a record's new state. Writes, rebuilds and restores all come
 * through here, which is why they agree. Gives the state as it was filed.
 */
export async function project<State extends RecordState>(
  transaction: Transaction,
  type: RecordType<State>,
  before: State | undefined,
  after: Filed<State>,
  onNeighbour?: (before: State, after: State) => void,
): Promise<State> {
  const put = async (old: State | undefined, { state, sequence, anew }: Filed<State>): Promise<Listing> => {
    const listing = type.listing(state);
    await transaction.put({
      state,
      sequence,
      listing,
      isNew: old === undefined,
      search: searchEntry(type, old, state, anew),
    });
    return listing;
  };
  const link = async (
    record: Filed<RecordState> | undefined,
    next: Filed<RecordState> | undefined,
  ): Promise<State | undefined> => {
    if (!record) return undefined;
    const old = record.state as State;
    const state = type.followedBy?.(old, next?.state as State | undefined) ?? old;
    if (sameJson(state, old)) return state;
    if (record !== after) onNeighbour?.(old, state);
    await put(old, { state, sequence: record.sequence });
    return state;
  };

  const { slot } = await put(before, after);
  if (type.recalls && !before) await addUsage(transaction, type.recalls(after.state));
  if (type.parts)
    await fileParts(transaction, before ? type.parts(before) : [], type.parts(after.state), after);
  const left = before && type.listing(before).slot;
  if (!slot && !left) return after.state;

  if (left && !sameJson(left, slot)) {
    const gap = await transaction.neighbours(left);
    await link(gap.before, gap.after);
  }
  const around = slot ? await transaction.neighbours(slot) : {};
  await link(around.before, after);
  return (await link(after, around.after)) ?? after.state;
}

async function addUsage(transaction: Transaction, recalls: readonly Recall[]): Promise<void> {
  const byId = recallsById(recalls);
  const known = await transaction.usage([...byId.keys()]);
  for (const [id, own] of byId) await transaction.putUsage(id, usedAgain(known.get(id) ?? UNUSED, id, own));
}

async function fileParts(
  transaction: Transaction,
  before: readonly Part[],
  after: readonly Part[],
  { sequence, anew }: Filed<RecordState>,
): Promise<void> {
  const left = new Set(before.map(({ state }) => state.id));
  for (const { state, listing, content } of after) {
    const isNew = !left.delete(state.id);
    await transaction.put({
      state,
      listing,
      sequence,
      isNew: isNew && !anew,
      search: { words: isNew || anew ? indexWords(content) : undefined, isSameText: !isNew },
    });
  }
  for (const id of left) await transaction.remove(id);
}

function searchEntry<State extends RecordState>(
  type: RecordType<State>,
  before: State | undefined,
  after: State,
  anew = false,
): SearchEntry | undefined {
  const searchable = type.searchable?.(after);
  if (!searchable) return undefined;
  const { content, until, thread } = searchable;
  const old = before && type.searchable?.(before)?.content;
  const [had, links] = [old?.links ?? [], content.links ?? []];
  if (!old || !sameJson({ ...old, links }, { ...content, links }) || had.some((id) => !links.includes(id)))
    return { until, thread, words: indexWords(content) };
  if (anew) return { until, thread, words: indexWords(content), isSameText: true };
  const gained = links.filter((id) => !had.includes(id)).map((id) => [linkTerm(id), 1] as const);
  return { until, thread, gained: gained.length > 0 ? new Map(gained) : undefined };
}
