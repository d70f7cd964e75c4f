import { incrementBase32, ulid } from "ulid";
import { asRookeryError, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { notify } from "../../engine/extension-points.js";
import { idempotencyKey, objects, required } from "../../engine/fields.js";
import { stateOf } from "../../engine/find.js";
import { parseInput } from "../../engine/input.js";
import { type Context, operation } from "../../engine/operation.js";
import { BATCH_CHARACTERS, BATCH_ENTRIES, rest } from "../../engine/pacing.js";
import { noting } from "../../engine/unfinished.js";
import type { UnfinishedCall } from "../../machine/unfinished.js";
import { enterProject, seeProject } from "../projects/index.js";
import { isOwnFolder, placeSaid, retireVariant } from "./audience.js";
import { CONTENT_FIELDS, PLACEMENT_FIELDS, readContent, readPlacement } from "./content.js";
import { takeKey } from "./key-values.js";
import { decideCreate } from "./rules/decide.js";
import { type Memory, statusOf } from "./rules/memory.js";
import { namedVisibility, place } from "./rules/placement.js";
import { memoryType } from "./rules/type.js";

export const ENTRY_FIELDS = { ...CONTENT_FIELDS, text: required(CONTENT_FIELDS.text), ...PLACEMENT_FIELDS };

export const NOTHING_STORED = " Nothing was stored.";
export const SAFE_TO_REPEAT = " The same call, made again, stores only what is missing.";
/** The statuses of a memory that a repeated call stores anew. */
export const GONE: readonly string[] = ["forgotten", "purged"];

export const rememberMany = operation({
  summary: "Store many memories as they are, with no advice and no merging of repeats",
  fields: {
    entries: required(objects<typeof ENTRY_FIELDS>("The memories, in order")),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  remote: {
    run: async (call, input): Promise<unknown> =>
      (await import("./remember-in-parts.js")).rememberInParts(call, input),
  },
  async run(context, { entries, idempotencyKey: key }): Promise<{ id: string }[]> {
    const decisions: number[] = [];
    const sizes = await context.read(async (snapshot) => {
      const lengths = [];
      for (const [index, entry] of entries.entries()) {
        try {
          const input = parseInput(ENTRY_FIELDS, entry);
          await readContent(context, input);
          namedVisibility(await readPlacement(context, snapshot, input));
          lengths.push(input.text.length);
          if (input.kind === "decision") decisions.push(index);
        } catch (error) {
          throw withProgress(error, `Entry ${index}: `, NOTHING_STORED, { entry: index });
        }
      }
      return lengths;
    });

    const ends = batchEnds(sizes);
    // One transaction is all or nothing, and a key has its receipts.
    const notes =
      ends.length > 1 && key === undefined ? await context.ports.files.unfinishedCall?.() : undefined;
    const stored: { id: string }[] = [];
    await noting(notes, async () => {
      for (const [step, end] of ends.entries()) {
        if (step > 0) await rest();
        try {
          for (const id of await storeBatch(context, entries.slice(stored.length, end), step, notes))
            stored.push({ id });
        } catch (error) {
          if (stored.length === 0) throw error;
          const advice = (notes ?? key) ? SAFE_TO_REPEAT : "";
          throw withProgress(error, "", `${advice} The first ${stored.length} entries are stored.`, {
            stored,
          });
        }
        context.progress("Storing", stored.length, entries.length);
      }
    });
    await notify(
      context,
      "afterMemoryChange",
      decisions.slice(-LIMITS.pages.firstDecisions).map((index) => stored[index]!.id),
    );
    return stored;
  },
});

/** Entries are read again here, so that a large call holds one batch of copies and not all of them. */
async function storeBatch(
  context: Context,
  entries: readonly unknown[],
  step: number,
  notes?: UnfinishedCall,
): Promise<string[]> {
  const { principal, now } = context;
  const seenProject = await seeProject(context);
  // The ids count up from the first, so that one is all that a repeat needs to find them.
  const content = [principal.actor, seenProject?.name, entries];
  const resumed = notes?.resume(content);
  const first = resumed ?? ulid(now.getTime());
  if (resumed === undefined) notes?.begin(content, first);
  return context.write(async (writer) => {
    const ids = [];
    let project: string | undefined;
    let id = first;
    for (const [index, entry] of entries.entries()) {
      if (index > 0) id = incrementBase32(id);
      const earlier = resumed && (await stateOf<Memory>(writer.transaction, id));
      if (earlier && !GONE.includes(statusOf(earlier))) {
        ids.push(id);
        continue;
      }
      const input = parseInput(ENTRY_FIELDS, entry);
      const said = await readContent(context, input);
      if (seenProject && !input.global) project ??= await enterProject(context, writer, seenProject);
      const asked = await readPlacement(context, writer.transaction, input);
      const where = input.global ? undefined : project;
      // Only a key ties an entry to what is there already.
      const { placement } =
        said.key === undefined && !isOwnFolder(context)
          ? { placement: place(asked, said, where, principal) }
          : await placeSaid(context, writer, said, asked, where);
      const memory = await writer.commit(
        memoryType,
        earlier ? writer.newId() : id,
        decideCreate(said, placement, principal, now),
      );
      const isDated = said.at !== undefined;
      await retireVariant(context, writer, await takeKey(context, writer, memory, isDated), isDated);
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
