import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { endOf, type Moment, readMoment } from "../core/time.js";
import { STATEMENT_KINDS } from "../memory/memory.js";
import { personTerms, tagTerm } from "../recall/analyze.js";
import { search } from "../recall/search.js";
import type { AnyWork } from "../work/any-work.js";
import type { WorkSummary } from "../work/summary.js";
import { anyText, choices, flag, limit, list, required, time } from "./fields.js";
import { operation } from "./operation.js";
import { refreshIfAble } from "./page-refresh.js";
import { withSections } from "./pages-here.js";
import { type MemorySummary, summarise, summariseWork } from "./present.js";
import { SCOPE_FIELDS, selectMemories, shelfOf } from "./scope.js";

/** Its `text` is the whole text, or the best passage of a long one. */
export type Hit = (MemorySummary | Omit<WorkSummary, "text">) & {
  readonly text: string;
  readonly why: string;
  /** Comparable within one result only. */
  readonly score: number;
  /** The ids of memories that seem to disagree with it. */
  readonly conflicts?: string[];
};

const TYPES = ["memory", "section", "todo", "memo", "kudos"] as const;

export interface Recalled {
  readonly hits: Hit[];
  /** How many weaker matches the limit left out. */
  readonly omitted: number;
}

export const recall = operation({
  summary: "Find what is true now, in your own words",
  fields: {
    query: required(anyText("A question or some words. Never search syntax")),
    limit: limit(LIMITS.recall),
    type: choices("Only these types. A section is part of a page", TYPES),
    ...SCOPE_FIELDS,
    tags: list("Only memories with all of these tags", "commas"),
    people: list("Only memories with all of these people", "commas"),
    since: time("Only what was said from this date on"),
    until: time("Only what was said up to this date"),
    asOf: time("What was true at this date, superseded since or not"),
    now: time('The moment that "last week" in the query is relative to'),
    confident: flag("Only hits good enough to show unasked, which may be none"),
    reinforce: flag("With false, recall leaves no trace. It leaves none today either way"),
  },
  readOnly: true,
  async run(context, input): Promise<Recalled> {
    const moment = async (
      field: "since" | "until" | "asOf" | "now",
      now: Date,
    ): Promise<Moment | undefined> =>
      input[field] === undefined ? undefined : readMoment(input[field], field, now);
    const now = new Date((await moment("now", context.now))?.ms ?? context.now);
    const [since, until, asOf] = [
      await moment("since", now),
      await moment("until", now),
      await moment("asOf", now),
    ];

    await refreshIfAble(context);
    return context.read(async (snapshot) => {
      const selection = await withSections(context, snapshot, await selectMemories(context, snapshot, input));
      const scheduled = { reader: context.principal, types: ["memo"], liveAt: context.now.getTime() };
      const shelf = await shelfOf(snapshot, {
        ...selection,
        types: input.type?.length ? input.type : TYPES,
        without: (await snapshot.records(scheduled)).map(({ number }) => number),
        kinds: input.confident
          ? [...STATEMENT_KINDS, "section"].filter((kind) => selection.kinds?.includes(kind) ?? true)
          : selection.kinds,
        since: since?.ms,
        until: until && endOf(until),
        asOf: asOf && endOf(asOf),
        required: [...(input.tags ?? []).map(tagTerm), ...(input.people ?? []).flatMap(personTerms)],
      });
      const { query, confident } = input;
      const { matches, total } = await search(shelf, {
        query,
        limit: input.limit ?? LIMITS.recall.usual,
        now,
        confident,
      });

      const hits: Hit[] = [];
      for (const { memory, why, score, rivals, passage } of matches) {
        const conflicts = rivals.length > 0 ? rivals.map(({ id }) => id) : undefined;
        const text = passage(LIMITS.passageLength);
        const summary =
          "work" in memory
            ? { ...(await summariseWork(snapshot, memory.work as AnyWork, context.now)), text }
            : await summarise(snapshot, memory, text);
        hits.push(defined({ ...summary, why, score: Number(score.toPrecision(4)), conflicts }));
      }
      return { hits, omitted: total - hits.length };
    });
  },
});
