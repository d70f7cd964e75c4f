import { STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { endOf, isIso, momentOfWall, movedTo, readMoment } from "../../core/time.js";
import {
  anyText,
  asFlag,
  choices,
  flag,
  limit as limitField,
  list,
  type Parsed,
  required,
  time,
} from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { personTerms, tagTerm } from "../../search/analyze.js";
import { type Found, type SearchSpace, search } from "../../search/search.js";
import type { SearchFilter } from "../../search/search-index.js";
import type { Snapshot } from "../../store/port.js";
import { type Recallable, SCOPE_FIELDS, searchSpaceOf, selectMemories } from "../memory/index.js";
import { refreshInScope, withSections } from "../pages/index.js";
import { presentHits, type Recalled } from "./hits.js";
import { RECALLED_TYPES, recallableOf } from "./recallable.js";
import { semanticSetting } from "./semantic/setting.js";

const FIELDS = {
  query: required(anyText("A question or some words. Never search syntax")),
  limit: limitField(LIMITS.recall),
  type: choices("Only these types. A section is part of a page", RECALLED_TYPES),
  ...SCOPE_FIELDS,
  tags: asFlag(list("Only memories with all of these tags", "commas"), { singular: "tag" }),
  people: asFlag(list("Only memories with all of these people", "commas"), { singular: "person" }),
  since: time("Only what was said from this date on"),
  until: time("Only what was said up to this date"),
  asOf: time("What was true at this date, superseded since or not"),
  now: time('The moment that "last week" in the query is relative to'),
  confident: flag("Only hits good enough to show unasked, which may be none"),
  reinforce: asFlag(flag("Only look: do not count the best hits as used, or tie them closer"), {
    usuallyOn: true,
  }),
  deep: flag("Let a second model read the best hits and order them again. It takes longer"),
  explain: flag("Give each hit's score by signal"),
};

const BOUNDS = ["since", "until", "asOf"] as const;
type Bounds = Partial<Record<(typeof BOUNDS)[number], number>>;

export const recall = operation({
  summary: "Find what is true now, in your own words",
  fields: FIELDS,
  readOnly: true,
  asTyped: true,
  served: true,
  async run(context, input): Promise<Recalled> {
    const { query, confident, deep, limit = LIMITS.recall.usual } = input;
    const now =
      input.now === undefined
        ? context.now
        : movedTo(context.now, (await readMoment(input.now, "now", context.now)).ms);
    const period = await periodOf(input, now);
    const projects = (await refreshInScope(context, confident ? { query } : undefined)).here?.projects ?? [];
    const question = { query, limit, now, confident };
    const catalogIn = async (snapshot: Snapshot): Promise<SearchSpace<Recallable>> =>
      searchSpaceOf(snapshot, { ...(await filterOf(context, snapshot, input)), ...period }, recallableOf);
    const present = (
      snapshot: Snapshot,
      { corpus }: SearchSpace<Recallable>,
      found: Found<Recallable>,
    ): Promise<Recalled> => presentHits(context, snapshot, { ...input, limit, corpus, projects }, found);

    const { setting, byWords } = await context.read(async (snapshot) => {
      const chosen = context.ports.models && (await semanticSetting(snapshot));
      if (chosen?.on || deep) return { setting: chosen };
      const space = await catalogIn(snapshot);
      return { byWords: await present(snapshot, space, await search(space, question)) };
    });
    if (byWords) return byWords;
    const { searchByMeaning } = await import("./semantic/ask.js");
    return searchByMeaning(context, setting, { ...question, deep, catalogIn, present });
  },
});

async function periodOf(
  input: Parsed<typeof FIELDS>,
  now: Date,
): Promise<Pick<SearchFilter, "since" | "until" | "asOf" | "inUtc">> {
  const [local, inUtc]: [Bounds, Bounds] = [{}, {}];
  for (const field of BOUNDS) {
    const text = input[field];
    if (text === undefined) continue;
    const moment = await readMoment(text, field, now);
    const ms = (inUtc[field] = field === "since" ? moment.ms : endOf(moment));
    local[field] = moment.wholeDay && !isIso(text) ? momentOfWall(ms, now) : ms;
  }
  return { ...local, inUtc };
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
    types: input.type?.length ? input.type : RECALLED_TYPES,
    without: (await snapshot.records(scheduled)).map(({ number }) => number),
    kinds: input.confident
      ? [...STATEMENT_KINDS, "section"].filter((kind) => selection.kinds?.includes(kind) ?? true)
      : selection.kinds,
    required: [...(input.tags ?? []).map(tagTerm), ...(input.people ?? []).flatMap(personTerms)],
  };
}
