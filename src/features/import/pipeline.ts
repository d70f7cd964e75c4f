import { hasCode } from "../../core/errors.js";
import { isPlainObject, textsIn } from "../../core/objects.js";
import { withoutPrivateIn } from "../../core/secrets/private.js";
import { cleanFields } from "../../engine/agent-input.js";
import { inBatches, rest } from "../../engine/pacing.js";
import { Authors } from "./authors.js";
import { takeNotes, takePersona, takeProfile } from "./belongings.js";
import { addDependencies, type Dependent, planDependencies } from "./dependencies.js";
import type { Entry } from "./formats/entry.js";
import { type ImportedPage, sectionsAsMemories, takePages } from "./pages.js";
import type { Prepared } from "./prepare.js";
import { Projects } from "./projects.js";
import { Records } from "./records.js";
import { type ImportedRelation, Relations } from "./relations.js";
import type { Run } from "./run.js";

const MIB = 1024 * 1024;
/** A link or a dependency costs about as much to write as this many characters. */
const RELATION_SIZE = 2000;
const RECORD_SIZE = 250;
/** An import runs for minutes, beside hooks that give up after two seconds. */
const BATCH_SIZE = 500_000;

/** Leads each entry of a source to what takes it in. Records stream, and what ties them together waits for the end. */
export async function takeAll(run: Run, entries: AsyncIterable<Entry>, mayRepeat?: boolean): Promise<void> {
  const { context, source, tally } = run;
  const [authors, projects] = [new Authors(run), new Projects(run)];
  await projects.choose();
  const records = new Records(run, authors, projects, mayRepeat);
  const [relations, todos, pages]: [ImportedRelation[], Dependent[], ImportedPage[]] = [[], [], []];
  const personas = new Set<string>();
  const withPages = run.importOptions.global ? undefined : projects.ofSource();
  const size = source.files.reduce((sum, file) => sum + file.size, 0);

  /** Gives the records that an entry is. Anything else is taken at once, or kept for the end. */
  async function recordsOf(entry: Entry): Promise<Prepared["entry"][]> {
    const { place } = entry;
    if (entry.type === "todo" && (entry.blockedBy?.length || entry.parent !== undefined))
      todos.push({ place, key: entry.key, blockedBy: entry.blockedBy, parent: entry.parent });
    if (entry.type === "memory")
      for (const step of entry.steps ?? [])
        if (step.type === "superseded")
          relations.push({
            type: "supersession",
            place,
            keys: [entry.key, step.key],
            at: step.at,
            by: step.by,
          });
    if ("fields" in entry) return [entry];
    if (entry.type === "page" && !withPages) return sectionsAsMemories(entry);
    if (entry.type === "ignored") tally.skip(place, entry.reason, { onPurpose: true });
    else if (entry.type === "unreadable") tally.fault(place, entry.problem);
    else if (entry.type === "link" || entry.type === "association") relations.push(entry);
    else if (entry.type === "page") pages.push(entry);
    else
      await tally.attempt(place, async () => {
        if (entry.type === "agent") await run.write((writer) => authors.take(writer, entry));
        else if (entry.type === "profile") await takeProfile(run, entry);
        else if (entry.type === "notes") await takeNotes(run, authors, entry);
        else if (entry.type === "persona") personas.add((await takePersona(run, authors, entry)) ?? "");
      });
    return [];
  }
  async function* allRecords(): AsyncGenerator<Prepared["entry"]> {
    let [count, isAllBroken] = [0, true];
    try {
      for await (const entry of entries) {
        count += 1;
        isAllBroken &&= entry.type === "unreadable";
        if (size > 10 * MIB)
          context.progress(
            "Importing MiB",
            Math.floor(Math.min(source.bytesRead(), size) / MIB),
            Math.ceil(size / MIB),
          );
        else context.progress("Importing entries", count);
        yield* await recordsOf(await cleanEntry(run, entry));
      }
    } catch (error) {
      // A source that breaks off keeps what came before.
      if (count === 0 || !hasCode(error, "invalid_input")) throw error;
      run.breakOff();
      tally.fault("the rest of the source", error.message);
    }
    if (count > 0 && isAllBroken) throw tally.nothingRead(source.path);
  }

  for (const { place, reason } of source.passedOver) tally.skip(place, reason);
  for await (const batch of inBatches(allRecords(), sizeOf, BATCH_SIZE)) {
    await records.take(batch);
    await rest();
  }

  const ties = new Relations(run, authors);
  for await (const batch of inBatches(relations, () => RELATION_SIZE)) {
    await run.write(async (writer) => {
      for (const relation of batch) await tally.attempt(relation.place, () => ties.take(writer, relation));
    });
    await rest();
  }
  const planned =
    todos.length === 0 ? [] : await run.read((snapshot) => planDependencies(run, snapshot, todos));
  for await (const batch of inBatches(planned, () => RELATION_SIZE)) {
    await run.write(async (writer) => {
      for (const edges of batch) await addDependencies(run, writer, edges);
    });
    await rest();
  }
  if (pages.length > 0) await takePages(run, { ...context, scope: withPages! }, pages);
  await records.finish(personas);
}

function sizeOf({ fields, steps }: Prepared["entry"]): number {
  return textsIn([fields, steps]).reduce((sum, text) => sum + text.length, RECORD_SIZE);
}

/**
 * A reader has no private part left but what it took from a file's name. What an agent imports is
 * masked, like all that it stores.
 */
async function cleanEntry({ context, tally }: Run, entry: Entry): Promise<Entry> {
  const clean = async <Fields>(given: Fields): Promise<Fields> => {
    if (context.principal.actor.kind !== "agent" || !isPlainObject(given)) return withoutPrivateIn(given);
    const { fields, notices } = await cleanFields(given);
    tally.warn(...notices);
    return fields as Fields;
  };
  if ("shortened" in entry && entry.shortened) tally.shortened(entry.place);
  if ("fields" in entry) return { ...entry, fields: await clean(entry.fields) };
  return entry.type === "page"
    ? { ...entry, ...(await clean({ name: entry.name, text: entry.text })) }
    : entry;
}
