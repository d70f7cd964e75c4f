import { isDeepStrictEqual } from "node:util";
import { LOCAL_HUMAN, localPrincipal } from "../../core/actors.js";
import { recallsById, UNUSED, type Usage, usedAgain } from "../../core/usage.js";
import { indexWords } from "../../search/analyze.js";
import type { Snapshot } from "../../store/port.js";
import type { Progress } from "../operation.js";
import { eventsAfter, fold } from "../replay.js";
import { linked } from "./refolded.js";

/** Whether the indexes hold what the log gives. */
export async function indexesAgree(snapshot: Snapshot, progress: Progress): Promise<boolean> {
  const head = await snapshot.head();
  const expected = { records: 0, documents: 0, postings: 0 };
  const [seen, types, usage] = [new Set<unknown>(), new Set<string>(), new Map<string, Usage>()];
  for await (const { sequence, event } of eventsAfter(snapshot, 0)) {
    progress("Checking indexes", sequence, head.sequence);
    if (seen.has(event.record)) continue;
    seen.add(event.record);
    const folded = fold(await snapshot.eventsOf(String(event.record)));
    if (!folded) continue;
    const state = await linked(snapshot, folded);
    const whole = { state, content: folded.type.searchable?.(state)?.content };
    for (const { state: one, content } of [whole, ...(folded.type.parts?.(state) ?? [])]) {
      if (!isStoredAs((await snapshot.record(one.id))?.state, one)) return false;
      types.add(one.type);
      expected.records += 1;
      expected.documents += content ? 1 : 0;
      expected.postings += content ? indexWords(content).terms.size : 0;
    }
    for (const [id, recalls] of recallsById(folded.type.recalls?.(state) ?? []))
      usage.set(id, usedAgain(usage.get(id) ?? UNUSED, id, recalls));
  }
  const used = await snapshot.usage([...usage.keys()]);
  // A count by type alone comes from the tallies. With one more condition, the records themselves are counted.
  const all = { reader: localPrincipal(LOCAL_HUMAN), types: [...types] };
  return (
    isDeepStrictEqual(await snapshot.census(), expected) &&
    [...usage].every(([id, one]) => isStoredAs(used.get(id), one)) &&
    (await snapshot.count(all)) === (await snapshot.count({ ...all, freeAt: Number.MAX_SAFE_INTEGER }))
  );
}

function isStoredAs(stored: unknown, value: unknown): boolean {
  return isDeepStrictEqual(stored, JSON.parse(JSON.stringify(value)));
}
