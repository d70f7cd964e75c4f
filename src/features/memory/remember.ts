import { isStatement, STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { clip } from "../../core/text.js";
import { isForTeam, type Visibility } from "../../core/visibility.js";
import { notify } from "../../engine/extension-points.js";
import { asFlag, idempotencyKey, type Parsed, phrase, required } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { type Warned, warned } from "../../engine/warnings.js";
import { advise, type Likeness } from "../../search/advice.js";
import type { Snapshot } from "../../store/port.js";
import { enterProject, seeProject } from "../projects/index.js";
import { placeSaid } from "./audience.js";
import { CONTENT_FIELDS, PLACEMENT_FIELDS, readContent, readPlacement } from "./content.js";
import { findMemory, readableMemory } from "./find.js";
import { outcomeOf, presentWhole } from "./present.js";
import { type Status, statusOf } from "./rules/memory.js";
import { keptFields } from "./rules/restate.js";
import { save } from "./save.js";
import { searchSpaceOf, selectMemories } from "./select.js";

export interface Similar extends Likeness {
  /** The start of its text. */
  readonly text: string;
}

export interface Remembered extends Warned {
  readonly id: string;
  readonly version: number;
  /** `superseded` when its key already has a later value. */
  readonly status: Status;
  /** That later value. */
  readonly supersededBy?: string;
  /** The project's name. Absent for a global memory. */
  readonly project?: string;
  /** Who may read it. */
  readonly visibility: Visibility;
  /** It is on a team's server, where every member can read it from now on. */
  readonly teamReads?: true;
  /** The same text was there already, and `id` is that memory's. */
  readonly existing: boolean;
  /** The fields in which that memory kept its own value. */
  readonly kept: string[];
  /** The memories that it retired. */
  readonly superseded: string[];
  readonly similar: Similar[];
}

const FIELDS = {
  ...CONTENT_FIELDS,
  text: required(CONTENT_FIELDS.text),
  supersedes: asFlag(phrase("The id of the memory that this replaces"), { placeholder: "ID" }),
  ...PLACEMENT_FIELDS,
  idempotencyKey: idempotencyKey(),
};

type Stored = Omit<Remembered, "similar"> & { readonly similar: Likeness[] };

export const remember = operation({
  summary: "Store a memory, and learn of others that repeat or contradict it",
  fields: FIELDS,
  readOnly: false,
  served: true,
  async run(context, input): Promise<Remembered> {
    const stored = (await context.earlier<Stored>()) ?? (await adviseAndStore(context, input));
    const similar =
      stored.similar.length === 0
        ? []
        : await context.read((snapshot) => withTexts(context, snapshot, stored.similar));
    const warnings = await notify(context, "afterMemoryChange", [stored.id, ...stored.superseded]);
    return { ...stored, similar, ...warned(warnings) };
  },
});

export const check = operation({
  summary: "Get the advice that remember would give, without storing anything",
  fields: { text: FIELDS.text, key: FIELDS.key },
  readOnly: true,
  served: true,
  run: (context, input): Promise<{ similar: Similar[] }> =>
    context.read(async (snapshot) => ({
      similar: await withTexts(context, snapshot, await adviceOn(context, snapshot, input)),
    })),
});

async function adviseAndStore(context: Context, input: Parsed<typeof FIELDS>): Promise<Stored> {
  const summoned = context.scope.source()?.persona;
  const said = await readContent(context, defined({ ...input, persona: input.persona ?? summoned }));
  const seenProject = input.global ? undefined : await seeProject(context);
  // Before the write, so that other writers do not wait for a search.
  const advice = isStatement(said.kind)
    ? await context.read((snapshot) => adviceOn(context, snapshot, said))
    : [];
  return context.write(async (writer) => {
    const { transaction } = writer;
    const replaced =
      input.supersedes === undefined ? undefined : await findMemory(context, transaction, input.supersedes);
    // A replacement stands where the old memory stood, unless told otherwise.
    const here = seenProject && !replaced ? await enterProject(context, writer, seenProject) : undefined;
    const project = input.global ? undefined : (here ?? replaced?.placement.project);
    const asked = await readPlacement(context, transaction, input);
    const placed = await placeSaid(context, writer, said, asked, project, replaced);

    const conflicting = advice.filter(({ relation }) => relation === "conflict").map(({ id }) => id);
    const { memory, existing, superseded } = await save(context, writer, {
      ...placed,
      asked,
      replaced,
      conflicting,
    });
    // What went straight into the history is in conflict with nothing.
    const others = statusOf(memory) === "current" ? advice : [];
    const similar = others.filter(({ id }) => id !== memory.id && !superseded.includes(id));
    const { project: name, supersededBy } = await presentWhole(context, transaction, memory);
    const kept = existing ? keptFields(memory, said) : [];
    return defined({
      ...outcomeOf(memory),
      project: name,
      visibility: memory.placement.visibility,
      teamReads: (context.hosted && isForTeam(memory.placement.visibility)) || undefined,
      supersededBy,
      existing,
      kept,
      superseded,
      similar,
    });
  });
}

async function adviceOn(
  context: Context,
  snapshot: Snapshot,
  said: { text: string; key?: string },
): Promise<Likeness[]> {
  const selection = await selectMemories(context, snapshot, { kind: [...STATEMENT_KINDS] });
  return advise(await searchSpaceOf(snapshot, selection), said);
}

/** Texts are looked up last, and never kept with the result: a purge could not reach them there. */
async function withTexts(
  context: Context,
  snapshot: Snapshot,
  advice: readonly Likeness[],
): Promise<Similar[]> {
  const similar: Similar[] = [];
  for (const likeness of advice) {
    const memory = await readableMemory(context, snapshot, likeness.id);
    if (memory) similar.push({ ...likeness, text: clip(memory.content.text, LIMITS.summaryLength) });
  }
  return similar;
}
