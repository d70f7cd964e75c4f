import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { clip } from "../core/text.js";
import { decideCreate, decideRestate, decideSupersede, isRestatement, wrongState } from "../memory/decide.js";
import { type Content, type Memory, STATEMENT_KINDS, type Status, statusOf } from "../memory/memory.js";
import { place } from "../memory/placement.js";
import { slotOf, textDigestOf } from "../memory/scope.js";
import { memoryType } from "../memory/type.js";
import { advise, type Likeness } from "../recall/advice.js";
import type { Snapshot } from "../store/port.js";
import {
  CONTENT_FIELDS,
  enterProject,
  lookAround,
  PLACEMENT_FIELDS,
  readContent,
  readWish,
  type Sighting,
} from "./content.js";
import { idempotencyKey, type Parsed, phrase, required } from "./fields.js";
import { findMemory, findStates, readableMemory } from "./find.js";
import { type Context, operation, type Writer } from "./operation.js";
import { outcomeOf } from "./present.js";
import { selectMemories, shelfOf } from "./scope.js";

export interface Similar extends Likeness {
  /** The start of its text. */
  readonly text: string;
}

export interface Remembered {
  readonly id: string;
  readonly version: number;
  /** `superseded` when its key already has a later value. */
  readonly status: Status;
  /** The same text was there already, and `id` is that memory's. */
  readonly existing: boolean;
  /** The memories that it retired. */
  readonly superseded: string[];
  readonly similar: Similar[];
}

const FIELDS = {
  ...CONTENT_FIELDS,
  text: required(CONTENT_FIELDS.text),
  supersedes: phrase("The id of the memory that this replaces"),
  ...PLACEMENT_FIELDS,
  idempotencyKey: idempotencyKey(),
};

/** Memories can share a text under different keys, as many settings share "on". */
const MOST_TWINS = 1000;

type Stored = Omit<Remembered, "similar"> & { readonly similar: Likeness[] };

export const remember = operation({
  summary: "Store a memory, and learn of others that repeat or contradict it",
  fields: FIELDS,
  readOnly: false,
  async run(context, input): Promise<Remembered> {
    const stored = (await context.earlier<Stored>()) ?? (await adviseAndStore(context, input));
    const similar = await context.read((snapshot) => withTexts(context, snapshot, stored.similar));
    return { ...stored, similar };
  },
});

export const check = operation({
  summary: "Get the advice that remember would give, without storing anything",
  fields: { text: FIELDS.text, key: FIELDS.key },
  readOnly: true,
  run: (context, input): Promise<{ similar: Similar[] }> =>
    context.read(async (snapshot) => ({
      similar: await withTexts(context, snapshot, await adviceOn(context, snapshot, input)),
    })),
});

async function adviseAndStore(context: Context, input: Parsed<typeof FIELDS>): Promise<Stored> {
  const said = await readContent(context, input);
  const sighting = input.global ? undefined : await lookAround(context);
  // Before the write, so that other writers do not wait for a search.
  const advice =
    said.kind === "turn" ? [] : await context.read((snapshot) => adviceOn(context, snapshot, said));
  return context.write(async (writer) => {
    const stored = await store(context, writer, said, input, sighting);
    return {
      ...stored,
      similar: advice.filter(({ id }) => id !== stored.id && !stored.superseded.includes(id)),
    };
  });
}

async function store(
  context: Context,
  writer: Writer,
  said: Partial<Content> & { text: string },
  input: Parsed<typeof FIELDS>,
  sighting: Sighting | undefined,
): Promise<Omit<Stored, "similar">> {
  const { principal } = context;
  const { transaction } = writer;
  const replaced =
    input.supersedes === undefined ? undefined : await findMemory(context, transaction, input.supersedes);
  if (replaced && statusOf(replaced) !== "current") throw wrongState(replaced, "superseded");

  // A replacement stands where the old memory stood, unless told otherwise.
  const inherited = input.global ? undefined : replaced?.placement.project;
  const project = replaced ? inherited : sighting && (await enterProject(context, writer, sighting));
  const placement = place(
    await readWish(context, transaction, input),
    project,
    principal,
    replaced?.placement,
  );
  const claim = defined({ ...said, key: said.key ?? replaced?.content.key });

  const digest = textDigestOf({ owner: principal.actor, person: principal.person, placement }, said.text);
  const same =
    said.kind === "turn"
      ? []
      : await findStates<Memory>(transaction, { reader: principal, types: ["memory"], digest }, MOST_TWINS);
  const twin = same.findLast((memory) => isRestatement(memory, claim));
  const memory = twin
    ? await writer.commit(memoryType, twin, decideRestate(twin, claim, principal))
    : await writer.commit(
        memoryType,
        writer.newId(),
        decideCreate(
          replaced ? { kind: replaced.content.kind, ...claim } : claim,
          placement,
          principal,
          context.now,
        ),
      );

  const superseded = new Set<string>();
  if (replaced && replaced.id !== memory.id) {
    // Read again: the new memory may have just followed it in its key's slot.
    const old = await findMemory(context, transaction, replaced.id);
    superseded.add((await writer.commit(memoryType, old, decideSupersede(old, memory, principal))).id);
  }
  const after = await findMemory(context, transaction, memory.id);
  const slot = twin || statusOf(after) !== "current" ? undefined : slotOf(after);
  const previous = slot && ((await transaction.neighbours(slot)).before?.state as Memory | undefined);
  if (previous && statusOf(previous) === "superseded" && !previous.replacement) superseded.add(previous.id);
  return { ...outcomeOf(after), existing: twin !== undefined, superseded: [...superseded] };
}

async function adviceOn(
  context: Context,
  snapshot: Snapshot,
  said: { text: string; key?: string },
): Promise<Likeness[]> {
  const selection = await selectMemories(context, snapshot, { kind: [...STATEMENT_KINDS] });
  return advise(await shelfOf(snapshot, selection), said);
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
