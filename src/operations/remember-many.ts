import { asRookeryError, RookeryError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { decideCreate } from "../memory/decide.js";
import { namedVisibility, place } from "../memory/placement.js";
import { memoryType } from "../memory/type.js";
import { placeSaid, retireVariant } from "./audience.js";
import {
  CONTENT_FIELDS,
  enterProject,
  lookAround,
  PLACEMENT_FIELDS,
  readContent,
  readWish,
} from "./content.js";
import { followDecisions } from "./decision-entries.js";
import { idempotencyKey, objects, required } from "./fields.js";
import { parseInput } from "./input.js";
import { type Context, operation } from "./operation.js";
import { BATCH_CHARACTERS, BATCH_ENTRIES, rest } from "./pacing.js";

export const ENTRY_FIELDS = { ...CONTENT_FIELDS, text: required(CONTENT_FIELDS.text), ...PLACEMENT_FIELDS };

export const NOTHING_STORED = " Nothing was stored.";

export const rememberMany = operation({
  summary: "Store many memories as they are, with no advice and no merging of repeats",
  fields: {
    entries: required(objects<typeof ENTRY_FIELDS>("The memories, in order")),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  async run(context, { entries }): Promise<{ id: string }[]> {
    const decisions: number[] = [];
    const sizes = await context.read(async (snapshot) => {
      const lengths = [];
      for (const [index, entry] of entries.entries()) {
        try {
          const input = parseInput(ENTRY_FIELDS, entry);
          await readContent(context, input);
          namedVisibility(await readWish(context, snapshot, input));
          lengths.push(input.text.length);
          if (input.kind === "decision") decisions.push(index);
        } catch (error) {
          throw withProgress(error, `Entry ${index}: `, NOTHING_STORED, { entry: index });
        }
      }
      return lengths;
    });

    const stored: { id: string }[] = [];
    for (const [step, end] of batchEnds(sizes).entries()) {
      if (step > 0) await rest();
      try {
        for (const id of await storeBatch(context, entries.slice(stored.length, end), step))
          stored.push({ id });
      } catch (error) {
        if (stored.length === 0) throw error;
        throw withProgress(error, "", ` The first ${stored.length} entries are stored.`, { stored });
      }
      context.progress("Storing", stored.length, entries.length);
    }
    await followDecisions(
      context,
      decisions.slice(-LIMITS.pages.firstDecisions).map((index) => stored[index]!.id),
    );
    return stored;
  },
});

/** Entries are read again here, so that a large call holds one batch of copies and not all of them. */
async function storeBatch(context: Context, entries: readonly unknown[], step: number): Promise<string[]> {
  const { principal, now } = context;
  const sighting = await lookAround(context);
  return context.write(async (writer) => {
    const ids = [];
    let project: string | undefined;
    for (const entry of entries) {
      const input = parseInput(ENTRY_FIELDS, entry);
      const said = await readContent(context, input);
      if (sighting && !input.global) project ??= await enterProject(context, writer, sighting);
      const wish = await readWish(context, writer.transaction, input);
      const where = input.global ? undefined : project;
      // Only a key ties an entry to what is there already.
      const { placement } =
        said.key === undefined
          ? { placement: place(wish, said, where, principal) }
          : await placeSaid(context, writer, said, wish, where);
      const memory = await writer.commit(
        memoryType,
        writer.newId(),
        decideCreate(said, placement, principal, now),
      );
      await retireVariant(context, writer, memory);
      ids.push(memory.id);
    }
    return ids;
  }, step);
}

/** Where each transaction ends. A retry finds its receipts by these, so they must not change. */
function batchEnds(sizes: readonly number[]): number[] {
  const ends: number[] = [];
  let characters = 0;
  for (const [index, size] of sizes.entries()) {
    characters += size;
    const count = index + 1;
    if (
      count === sizes.length ||
      count - (ends.at(-1) ?? 0) === BATCH_ENTRIES ||
      characters >= BATCH_CHARACTERS
    ) {
      ends.push(count);
      characters = 0;
    }
  }
  return ends;
}

export function withProgress(error: unknown, before: string, after: string, details: object): RookeryError {
  const failure = asRookeryError(error);
  return new RookeryError(failure.code, before + failure.problem, failure.nextStep + after, {
    details: { ...failure.details, ...details },
    cause: error,
  });
}
