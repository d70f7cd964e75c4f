import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { clip } from "../core/text.js";
import { endOf, isDue, type Moment, readMoment } from "../core/time.js";
import { type Recallable, STATEMENT_KINDS } from "../memory/memory.js";
import { personTerms, tagTerm } from "../recall/analyze.js";
import { type Match, search } from "../recall/search.js";
import type { SearchFilter } from "../recall/search-index.js";
import type { Snapshot } from "../store/port.js";
import type { AnyWork } from "../work/any-work.js";
import type { WorkSummary } from "../work/summary.js";
import { anyText, choices, flag, limit, list, type Parsed, required, time } from "./fields.js";
import { type Context, operation } from "./operation.js";
import { refreshIfAble } from "./page-refresh.js";
import { withSections } from "./pages-here.js";
import { type MemorySummary, summarise, summariseWork } from "./present.js";
import { SCOPE_FIELDS, selectMemories, shelfOf } from "./scope.js";
import { anchorsIn } from "./upkeep/anchors.js";
import { bestOf, beyondMatches, DUE } from "./upkeep/beyond-matches.js";

/** Its `text` is the whole text, or the best passage of a long one. */
export type Hit = (MemorySummary | Omit<WorkSummary, "text">) & {
  readonly text: string;
  readonly why: string;
  /** Comparable within one result only. Zero for what is no match itself. */
  readonly score: number;
  /** The ids of memories that seem to disagree with it. */
  readonly conflicts?: string[];
  /** A file that it was saved with has changed or gone. `why` says which. */
  readonly stale?: true;
};

const TYPES = ["memory", "section", "todo", "memo", "kudos", "council"] as const;

export interface Recalled {
  readonly hits: Hit[];
  /** How many weaker matches the limit left out. */
  readonly omitted: number;
  /** What is strongly linked to a match, where matches left it no room among the hits. */
  readonly linked?: Hit[];
}

const FIELDS = {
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
  reinforce: flag("Only look: do not count the best hits as used, or tie them closer"),
};

export const recall = operation({
  summary: "Find what is true now, in your own words",
  fields: FIELDS,
  readOnly: true,
  async run(context, input): Promise<Recalled> {
    const { query, confident, limit: most = LIMITS.recall.usual } = input;
    const now =
      input.now === undefined ? context.now : new Date((await readMoment(input.now, "now", context.now)).ms);
    const period = await periodOf(input, now);
    const here = await refreshIfAble(context);
    return context.read(async (snapshot) => {
      const shelf = await shelfOf(snapshot, { ...(await filterOf(context, snapshot, input)), ...period });
      const { matches, total } = await search(shelf, { query, limit: most, now, confident });
      const present = input.asOf === undefined;
      const extras =
        present && !confident ? await beyondMatches(context, snapshot, shelf.corpus, matches) : [];
      const used = bestOf(matches).map(({ id }) => id);
      if (present && input.reinforce !== false && used.length > 0)
        context.workplace.recallNotes.add({ at: context.now.getTime(), ids: used });

      const anchorsOf = anchorsIn(context, here?.projects ?? []);
      const hitOf = async ({ memory, why, score = 0, rivals = [], passage }: Found): Promise<Hit> => {
        const { due, text: whole } = memory.content;
        const text = passage?.(LIMITS.passageLength) ?? clip(whole, LIMITS.passageLength);
        const summary =
          "work" in memory
            ? { ...(await summariseWork(snapshot, memory.work as AnyWork, context.now)), text }
            : await summarise(snapshot, memory, text);
        const { stale, remark } = await anchorsOf(memory);
        const reasons = new Set([why, due !== undefined && isDue(due, context.now) && DUE, remark]);
        return defined({
          ...summary,
          why: [...reasons].filter(Boolean).join("; "),
          score: Number(score.toPrecision(4)),
          conflicts: rivals.length > 0 ? rivals.map(({ id }) => id) : undefined,
          stale: stale || undefined,
        });
      };
      const [hits, linked] = [[] as Hit[], [] as Hit[]];
      for (const match of matches) hits.push(await hitOf(match));
      for (const extra of extras) {
        if (hits.length < most) hits.push(await hitOf(extra));
        else if (extra.strong) linked.push(await hitOf(extra));
      }
      return defined({
        hits,
        omitted: total - matches.length,
        linked: linked.length > 0 ? linked : undefined,
      });
    });
  },
});

type Found = Partial<Match> & { readonly memory: Recallable; readonly why: string };

async function periodOf(
  input: Parsed<typeof FIELDS>,
  now: Date,
): Promise<Pick<SearchFilter, "since" | "until" | "asOf">> {
  const moment = async (field: "since" | "until" | "asOf"): Promise<Moment | undefined> =>
    input[field] === undefined ? undefined : readMoment(input[field], field, now);
  const [since, until, asOf] = [await moment("since"), await moment("until"), await moment("asOf")];
  return { since: since?.ms, until: until && endOf(until), asOf: asOf && endOf(asOf) };
}

async function filterOf(
  context: Context,
  snapshot: Snapshot,
  input: Parsed<typeof FIELDS>,
): Promise<SearchFilter> {
  const selection = await withSections(context, snapshot, await selectMemories(context, snapshot, input));
  const scheduled = { reader: context.principal, types: ["memo"], liveAt: context.now.getTime() };
  return {
    ...selection,
    types: input.type?.length ? input.type : TYPES,
    without: (await snapshot.records(scheduled)).map(({ number }) => number),
    kinds: input.confident
      ? [...STATEMENT_KINDS, "section"].filter((kind) => selection.kinds?.includes(kind) ?? true)
      : selection.kinds,
    required: [...(input.tags ?? []).map(tagTerm), ...(input.people ?? []).flatMap(personTerms)],
  };
}
