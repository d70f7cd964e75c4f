import { asRookeryError } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { sameJson } from "../../../core/objects.js";
import { clip, plural } from "../../../core/text.js";
import type { Context } from "../../../engine/operation.js";
import { type Warned, warned } from "../../../engine/warnings.js";
import { isLatin, queryToEmbed } from "../../../search/embedded-text.js";
import { type Closeness, NEAREST } from "../../../search/meaning.js";
import {
  type Found,
  type Question,
  type SearchSpace,
  type Shortlist,
  shortlist,
} from "../../../search/search.js";
import type { Corpus } from "../../../search/search-index.js";
import type { Snapshot, VectorSpace } from "../../../store/port.js";
import type { Recallable } from "../../memory/index.js";
import { embedRound, itemOf, type Round } from "./embed.js";
import type { Embedder, Models } from "./port.js";
import { embeddable, type SemanticSetting, withholds } from "./setting.js";
import { enterSpace, PROBE, spaceOf } from "./space.js";

// What a recall asks of the models. Whatever goes wrong, it goes on by words and says so in `warnings`.

export interface Search<Result> extends Question {
  readonly deep?: boolean;
  readonly catalogIn: (snapshot: Snapshot) => Promise<SearchSpace<Recallable>>;
  readonly present: (
    snapshot: Snapshot,
    space: SearchSpace<Recallable>,
    found: Found<Recallable>,
  ) => Promise<Result>;
}

/** The query as the model read it. */
interface Sense {
  readonly embedder: Embedder;
  readonly vector: Float32Array;
  readonly space: VectorSpace;
}

/** A recall embeds no more than this of what is new, so that it never takes long. */
const PASSAGES_CAUGHT_UP = 16;
const JUDGED_LENGTH = 600;

export async function searchByMeaning<Result>(
  context: Context,
  setting: SemanticSetting | undefined,
  { deep, catalogIn, present, ...question }: Search<Result>,
): Promise<Result & Warned> {
  const warnings: string[] = [];
  const models = await context.ports.models?.();
  const corpus = async (snapshot: Snapshot): Promise<Corpus> => (await catalogIn(snapshot)).corpus;
  const sense =
    models && setting?.on
      ? await senseOf(context, models, setting, question.query, corpus, warnings)
      : undefined;
  const shown = async (
    snapshot: Snapshot,
    space: SearchSpace<Recallable>,
    found: Found<Recallable>,
  ): Promise<Result> =>
    present(snapshot, space, sense ? await withNearestPassages(snapshot, found, sense) : found);
  const first = await context.read(async (snapshot) => {
    const space = await catalogIn(snapshot);
    const listed = await shortlist(space, {
      ...question,
      closeness: sense && (await closenessOf(snapshot, space.corpus, sense)),
    });
    return deep ? { listed } : { result: await shown(snapshot, space, listed.finish()) };
  });
  if (!first.listed) return { ...first.result, ...warned(warnings) };
  const found = await judged(models, setting, question.query, first.listed, warnings);
  return {
    ...(await context.read(async (snapshot) => shown(snapshot, await catalogIn(snapshot), found))),
    ...warned(warnings),
  };
}

async function senseOf(
  context: Context,
  models: Models,
  choice: SemanticSetting,
  query: string,
  searched: (snapshot: Snapshot) => Promise<Corpus>,
  warnings: string[],
): Promise<Sense | undefined> {
  const waitMs = LIMITS.embedWaitMs.query;
  try {
    const embedder = await models.embedder(choice);
    // What is searched may hold records that the model must not get.
    const corpus = withholds(choice) ? embeddable.bind(null, context) : searched;
    const { text, stored, missing } = await context.read(async (snapshot) => ({
      text: await queryToEmbed(await searched(snapshot), query),
      stored: await snapshot.vectorSpace(),
      missing: (await (await corpus(snapshot)).unembedded(0)).count,
    }));
    if (text.trim() === "" || (embedder.latinOnly && !isLatin(text))) return undefined;
    const vectors = await embedder.embed(embedder.unpinned ? [text, PROBE] : [text], waitMs);
    const space = spaceOf(embedder, vectors.at(-1)!, stored);
    if (missing > 0 || !sameJson(stored, space)) {
      if (!(await enterSpace(context, choice, space))) return undefined;
      const round = { embedder, corpus, passages: PASSAGES_CAUGHT_UP, strict: true, waitMs };
      warnings.push(...(await catchUpOnSome(context, round, space)));
    }
    return { embedder, vector: vectors[0]!, space };
  } catch (error) {
    warnings.push(`This recall went by words alone. ${asRookeryError(error).message}`);
    return undefined;
  }
}

async function closenessOf(
  snapshot: Snapshot,
  corpus: Corpus,
  { embedder, vector, space }: Sense,
): Promise<Closeness | undefined> {
  // Another process may have changed the model since.
  const similarities = sameJson(await snapshot.vectorSpace(), space)
    ? await corpus.nearest(vector, NEAREST)
    : undefined;
  return similarities?.size ? { ...embedder.scale, similarities } : undefined;
}

/** A long text that was found by its meaning shows the passage that it was found by. */
async function withNearestPassages(
  snapshot: Snapshot,
  found: Found<Recallable>,
  { embedder, vector }: Sense,
): Promise<Found<Recallable>> {
  const matches = [];
  for (const match of found.matches) {
    const {
      memory,
      signals: { meaning = 0, words = 0, code },
    } = match;
    const item =
      !code && meaning > words && memory.content.text.length > LIMITS.passageLength
        ? itemOf(memory, embedder)
        : undefined;
    const vectors = item ? await snapshot.vectorsOf(item.digest) : [];
    const similarities = vectors.map(
      (one) => one.reduce((sum, value, at) => sum + value * vector[at]!, 0) / Math.hypot(...one),
    );
    const nearest =
      vectors.length === item?.passages.length
        ? item.passages[similarities.indexOf(Math.max(...similarities))]
        : undefined;
    matches.push(
      nearest === undefined ? match : { ...match, passage: (length: number) => clip(`…${nearest}…`, length) },
    );
  }
  return { ...found, matches };
}

/** Gives the warnings. The vectors that there are serve even if no more can be made. */
async function catchUpOnSome(context: Context, round: Round, space: VectorSpace): Promise<string[]> {
  const left = (count: number, nextStep: string): string[] =>
    count > 0
      ? [`Not yet embedded, and so searched by words alone: ${plural(count, "record")}. ${nextStep}`]
      : [];
  try {
    const { pending, embedded } = await embedRound(context, round, space);
    return left(
      pending - embedded,
      context.hosted ? "The server is embedding them." : "`rookery semantic on` embeds the rest.",
    );
  } catch (error) {
    const { count } = await context.read(async (snapshot) => (await round.corpus(snapshot)).unembedded(0));
    return left(count, asRookeryError(error).message);
  }
}

async function judged(
  models: Models | undefined,
  setting: SemanticSetting | undefined,
  query: string,
  listed: Shortlist<Recallable>,
  warnings: string[],
): Promise<Found<Recallable>> {
  try {
    if (!models || !setting?.on || !setting.deep)
      warnings.push("This recall was not deep. `rookery semantic on --deep` fetches the model for that.");
    else if (isLatin(query))
      return listed.finish(await models.judge(query.slice(0, JUDGED_LENGTH), listed.passages(JUDGED_LENGTH)));
  } catch (error) {
    warnings.push(`This recall was not deep. ${asRookeryError(error).message}`);
  }
  return listed.finish();
}
