import { join } from "node:path";
import { asRookeryError, hasCode, invalidField, RookeryError } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { defined, sameJson } from "../../../core/objects.js";
import { quote } from "../../../core/text.js";
import { flag, type Parsed, phrase } from "../../../engine/fields.js";
import { type Context, operation, requireHuman } from "../../../engine/operation.js";
import { homeOf, type Scope } from "../../../engine/workplace.js";
import type { Check } from "../../../store/port.js";
import { withFileLock } from "../../../store/sqlite/file-lock.js";
import { embedRound } from "./embed.js";
import type { ModelChoice, Models } from "./port.js";
import { REMOTE_CATCH_UP, REMOTE_SWITCH } from "./remote.js";
import {
  embeddable,
  isSameModel,
  readable,
  SEMANTIC,
  type SemanticSetting,
  semanticSetting,
  withholds,
} from "./setting.js";
import { enterSpace, PROBE, spaceOf } from "./space.js";

/** The counts are of the records that the actor may read. */
export interface SemanticStatus extends Partial<ModelChoice> {
  readonly on: boolean;
  readonly dimensions?: number;
  readonly embedded: number;
  readonly pending: number;
  /** The model refused them, or does not read their script. */
  readonly wordsOnly?: number;
  /** Private and direct ones, which an endpoint on another machine does not get. They are found by their words. */
  readonly withheld?: number;
  /** Why recall is going by words alone. */
  readonly problem?: string;
}

export interface CaughtUp {
  readonly embedded: number;
  /** The model would not take them, so they are found by their words alone. */
  readonly refused: number;
  readonly pending: number;
}

const PASSAGES_IN_A_ROUND = 128;

export const CHOICE = {
  model: phrase(
    "english (unless given), multilingual, a model's folder, or its name at the endpoint",
    LIMITS.pathBytes,
  ),
  endpoint: phrase("The URL of an OpenAI-compatible server, such as Ollama's. It gets texts and queries"),
  sendPrivate: flag("Let an endpoint on another machine have private and direct records too"),
  deep: flag("Also fetch the model for recall --deep"),
};

export const semanticOn = operation({
  summary:
    "Recall by meaning too: fetch the runtime and a model, and embed what is stored. It resumes if stopped",
  fields: {
    ...CHOICE,
    anyway: flag("Switch on even if the model cannot be had now, unless it would replace another"),
  },
  readOnly: false,
  remote: REMOTE_SWITCH,
  async run(context, { anyway, ...input }): Promise<SemanticStatus> {
    const models = await modelsOf(context);
    const before = await context.read(semanticSetting);
    const choice = modelChoiceOf(context.scope, models, input, before);
    const isNew = !isSameModel(before ?? { model: models.names[0]! }, choice);
    if (isNew || (choice.endpoint !== undefined && !before?.on))
      requireHuman(context, "choose the model, which reads every record");
    if (choice.sendPrivate && !before?.sendPrivate)
      requireHuman(context, "send private records to an endpoint");
    try {
      await models.install(choice, context.progress);
      // One that does not work must not cost the vectors of the one before.
      await (await models.embedder(choice)).embed([PROBE], LIMITS.embedWaitMs.batch);
      await choose(context, { ...choice, on: true });
      await embedAll(context);
    } catch (error) {
      if (!anyway || !isSameModel((await context.read(semanticSetting)) ?? choice, choice)) throw error;
      await choose(context, { ...choice, on: true });
      return { ...(await statusOf(context)), problem: asRookeryError(error).message };
    }
    return statusOf(context);
  },
});

export const semanticOff = operation({
  summary: "Recall by words alone. The vectors stay, so that switching on again is quick",
  fields: {},
  readOnly: false,
  remote: REMOTE_SWITCH,
  async run(context): Promise<SemanticStatus> {
    const setting = await context.read(semanticSetting);
    if (setting?.on && setting.endpoint !== undefined) requireHuman(context, "switch an endpoint on or off");
    if (setting) await choose(context, { ...setting, on: false });
    return statusOf(context);
  },
});

export const semanticStatus = operation({
  summary: "Show the model, whether it works, and how much is embedded",
  fields: {},
  readOnly: true,
  served: true,
  async run(context): Promise<SemanticStatus> {
    const [check] = await checkSemantic(context);
    return defined({ ...(await statusOf(context)), problem: check?.ok === false ? check.detail : undefined });
  },
});

export const catchUp = operation({
  summary: "Embed whatever lacks a vector",
  fields: { ifIdle: flag("Do nothing if another process that was given this flag is at it") },
  readOnly: false,
  served: true,
  remote: REMOTE_CATCH_UP,
  takesLong: true,
  unattended: true,
  async run(context, { ifIdle }): Promise<CaughtUp> {
    if (!(await context.read(semanticSetting))?.on) return { embedded: 0, refused: 0, pending: 0 };
    if (!ifIdle) return embedAll(context);
    const idle = { embedded: 0, refused: 0, pending: (await statusOf(context)).pending };
    if (idle.pending === 0) return idle;
    // Nobody waits for this, and its progress would fill a server's log.
    const unwatched = { ...context, progress: () => {} };
    return withFileLock(join(homeOf(context), "embedding.lock"), 0, () => embedAll(unwatched)).catch(
      (error: unknown) => (hasCode(error, "busy") ? idle : Promise.reject(error)),
    );
  },
});

export async function checkSemantic(context: Context): Promise<Check[]> {
  const setting = await context.read(semanticSetting);
  const models = setting?.on ? await context.ports.models?.() : undefined;
  if (!setting || !models) return [];
  try {
    await models.verify(setting);
    await (await models.embedder(setting)).embed([PROBE], LIMITS.embedWaitMs.query);
  } catch (error) {
    return [{ name: SEMANTIC, ok: false, detail: asRookeryError(error).message }];
  }
  const { pending } = await statusOf(context);
  return [
    {
      name: SEMANTIC,
      ok: true,
      detail: `the model works${pending > 0 ? `, and \`rookery semantic on\` embeds the ${pending} that lack a vector` : ""}`,
    },
  ];
}

async function embedAll(context: Context): Promise<CaughtUp> {
  const choice = (await context.read(semanticSetting))!;
  const embedder = await (await modelsOf(context)).embedder(choice);
  const waitMs = LIMITS.embedWaitMs.batch;
  const [probe] = await embedder.embed([PROBE], waitMs);
  const space = spaceOf(embedder, probe!, await context.read((snapshot) => snapshot.vectorSpace()));
  const round = { embedder, corpus: embeddable.bind(null, context), passages: PASSAGES_IN_A_ROUND, waitMs };
  const total = { embedded: 0, refused: 0 };
  let going = await enterSpace(context, choice, space);
  while (going) {
    const { embedded, refused, pending } = await embedRound(context, round, space);
    context.progress("Embedding", total.embedded + embedded, total.embedded + pending);
    total.embedded += embedded;
    total.refused += refused;
    going =
      pending > 0 &&
      (await context.read(
        async (snapshot) =>
          (await semanticSetting(snapshot))?.on === true && sameJson(await snapshot.vectorSpace(), space),
      ));
  }
  return { ...total, pending: (await statusOf(context)).pending };
}

function statusOf(context: Context): Promise<SemanticStatus> {
  return context.read(async (snapshot) => {
    const setting = await semanticSetting(snapshot);
    if (!setting) return { on: false, embedded: 0, pending: 0 };
    const corpus = await embeddable(context, snapshot);
    const { count } = corpus;
    const { count: pending, wordsOnly } = await corpus.unembedded(0);
    const withheld = withholds(setting) ? (await readable(context, snapshot)).count - count : 0;
    return defined({
      ...setting,
      withheld: withheld || undefined,
      dimensions: (await snapshot.vectorSpace())?.dimensions,
      embedded: count - pending - wordsOnly,
      wordsOnly: wordsOnly || undefined,
      pending,
    });
  });
}

export async function choose(context: Context, setting: SemanticSetting): Promise<void> {
  if (sameJson(await context.read(semanticSetting), setting)) return;
  if (context.principal.actor.kind === "system" && !context.principal.admin)
    requireHuman(context, "switch semantic recall", { confirm: false });
  await context.writeAside(async ({ transaction }) => {
    if (!isSameModel(await semanticSetting(transaction), setting)) await transaction.resetVectors(undefined);
    await transaction.putSetting(SEMANTIC, setting);
  });
}

/** What is left out stays as it was. The leave to send private records holds for one endpoint only. */
export function modelChoiceOf(
  scope: Pick<Scope, "absolute">,
  models: Models,
  input: Parsed<typeof CHOICE>,
  before: ModelChoice | undefined,
): ModelChoice {
  const choice = modelOf(scope, models, input, before);
  if (input.sendPrivate && choice.endpoint === undefined)
    throw invalidField(
      "sendPrivate",
      "goes with an endpoint only",
      "A model on this machine reads every record.",
    );
  const sendPrivate = input.sendPrivate ?? (choice.endpoint === before?.endpoint && before?.sendPrivate);
  return sendPrivate ? { ...choice, sendPrivate } : choice;
}

function modelOf(
  scope: Pick<Scope, "absolute">,
  { names }: Models,
  { model, endpoint, deep }: Parsed<typeof CHOICE>,
  before: ModelChoice | undefined,
): ModelChoice {
  const reranks = { deep: (deep ?? before?.deep) || undefined };
  if (endpoint !== undefined) {
    const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
      throw invalidField(
        "endpoint",
        "is no plain http or https URL",
        "Give one like http://localhost:11434/v1, and any key in ROOKERY_EMBEDDING_KEY.",
      );
    if (model === undefined)
      throw invalidField("model", "is missing", "Name the model that the endpoint is to use.");
    return defined({ model, endpoint: url.href, ...reranks });
  }
  if (model === undefined)
    return defined({ model: before?.model ?? names[0]!, endpoint: before?.endpoint, ...reranks });
  if (names.includes(model.toLowerCase())) return defined({ model: model.toLowerCase(), ...reranks });
  if (/[/\\]|^[.~]/.test(model)) return defined({ model: scope.absolute(model), ...reranks });
  throw invalidField(
    "model",
    `cannot be ${quote(model)}`,
    `Give ${names.join(" or ")}, a path like ./my-model, or an endpoint as well.`,
  );
}

async function modelsOf({ ports }: Context): Promise<Models> {
  const models = await ports.models?.();
  if (models) return models;
  throw new RookeryError(
    "wrong_state",
    "This Rookery was opened for words alone.",
    'Open it without "semantic: false".',
  );
}
