import { isDeepStrictEqual } from "node:util";
import { asRookeryError } from "../core/errors.js";
import type { RecordState } from "../core/records.js";
import { plural } from "../core/text.js";
import { indexWords } from "../recall/analyze.js";
import type { Check, Snapshot } from "../store/port.js";
import { describeFailures, refreshViews } from "./agent-views/refresh.js";
import { checkKeeps } from "./keeps/upkeep.js";
import { type Context, operation } from "./operation.js";
import { eventsAfter, type Folded, fold, parseStored } from "./replay.js";
import { checkSemantic } from "./semantic/manage.js";
import { Skew } from "./skew.js";

export interface Diagnosis {
  readonly ok: boolean;
  readonly checks: Check[];
}

type Finding = Omit<Check, "name">;

export const doctor = operation({
  summary: "Check the store, every event, and that the indexes and views agree with the log",
  fields: {},
  readOnly: true,
  forRepair: true,
  async run(context): Promise<Diagnosis> {
    const attempt = async (name: string, check: () => Promise<Check[] | Finding>): Promise<Check[]> => {
      try {
        const found = await check();
        return Array.isArray(found) ? found : [{ name, ...found }];
      } catch (error) {
        return [{ name, ok: false, detail: asRookeryError(error).message }];
      }
    };
    const checks = [
      ...(await attempt("store", () => context.store.check())),
      ...(await attempt("log", () => context.store.read((snapshot) => checkLog(context, snapshot)))),
      ...(await attempt("indexes", () => context.read((snapshot) => checkIndexes(context, snapshot)))),
      ...(await attempt("views", () => checkViews(context))),
      ...(await attempt("semantic", () => checkSemantic(context))),
      ...(await attempt("keeps", async () => checkKeeps(context))),
    ];
    return { ok: checks.every((check) => check.ok), checks };
  },
});

export const checkStore = operation({
  summary: "Check the store's own file, and write nothing",
  fields: {},
  readOnly: true,
  forRepair: true,
  run: async ({ store }): Promise<{ checks: Check[] }> => ({ checks: await store.check() }),
});

async function checkLog(
  { principal, progress, now }: Context,
  snapshot: Snapshot,
): Promise<Check[] | Finding> {
  const head = await snapshot.head();
  let [total, own] = [0, 0];
  const skew = new Skew(head.origin, now);
  for await (const raw of eventsAfter(snapshot, 0)) {
    const event = parseStored(raw);
    if (event.origin === head.origin) own += 1;
    skew.add(event);
    progress("Checking events", ++total, head.sequence);
  }
  if (own < head.counter) {
    return {
      ok: false,
      detail: `${plural(head.counter - own, "event")} of this home went missing. Restore a backup.`,
    };
  }
  // A total would tell an agent how much is hidden from it.
  const detail = principal.admin
    ? `${plural(total, "event")}, all well formed`
    : "every event is well formed";
  return [
    { name: "log", ok: true, detail },
    { name: "clock", ...skew.check() },
  ];
}

async function checkIndexes({ progress }: Context, snapshot: Snapshot): Promise<Finding> {
  const disagree = { ok: false, detail: "the indexes disagree with the log. Run `rookery rebuild`." };
  const head = await snapshot.head();
  const expected = { records: 0, documents: 0, postings: 0 };
  const seen = new Set<unknown>();
  for await (const { sequence, event } of eventsAfter(snapshot, 0)) {
    progress("Checking indexes", sequence, head.sequence);
    if (seen.has(event.record)) continue;
    seen.add(event.record);
    const folded = fold(await snapshot.eventsOf(String(event.record)));
    if (!folded) continue;
    const state = await linked(snapshot, folded);
    const whole = { state, content: folded.type.searchable?.(state)?.content };
    for (const { state: one, content } of [whole, ...(folded.type.parts?.(state) ?? [])]) {
      if (!isDeepStrictEqual((await snapshot.record(one.id))?.state, JSON.parse(JSON.stringify(one))))
        return disagree;
      expected.records += 1;
      expected.documents += content ? 1 : 0;
      expected.postings += content ? indexWords(content).terms.size : 0;
    }
  }
  return isDeepStrictEqual(await snapshot.census(), expected)
    ? { ok: true, detail: "they agree with the log" }
    : disagree;
}

/** Writing them is the only sure way to learn whether they can be written. */
async function checkViews(context: Context): Promise<Finding> {
  const warnings = describeFailures(context.principal, await refreshViews(context, true));
  return { ok: warnings.length === 0, detail: warnings.join(" ") || "they agree with the log" };
}

async function linked(snapshot: Snapshot, { type, state }: Folded): Promise<RecordState> {
  const { slot } = type.listing(state);
  return slot && type.followedBy
    ? type.followedBy(state, (await snapshot.neighbours(slot)).after?.state)
    : state;
}
