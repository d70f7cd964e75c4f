import { actsFor } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { notify } from "../../engine/extension-points.js";
import { asFlag, integer } from "../../engine/fields.js";
import { stateOf } from "../../engine/find.js";
import { type Context, operation, requireHuman } from "../../engine/operation.js";
import { rest } from "../../engine/pacing.js";
import { type Warned, warned } from "../../engine/warnings.js";
import type { Snapshot } from "../../store/port.js";
import { type Memory } from "../memory/index.js";
import { eventsOfImport, type PastImport } from "./ledger.js";
import { changeRuns, importsOf, type WholeImport } from "./resume.js";
import { undoFiles } from "./undo-files.js";
import { undoRecord } from "./undo-record.js";

export interface Undone extends Warned {
  readonly id: number;
  readonly format: string;
  readonly path: string;
  /** Records, lines of the profile and files that were taken out or put back as they were. */
  readonly undone: number;
  /** What stays as it is, of which `warnings` names the first few. */
  readonly kept: number;
}

const MOST_WARNINGS = 20;

export const listImports = operation({
  summary: "List the imports that added something to this home, the latest first",
  fields: {},
  readOnly: true,
  run: (context): Promise<{ items: PastImport[] }> =>
    context.read(async (snapshot) => {
      const own = (await importsOf(snapshot)).filter(({ actor }) => actsFor(context.principal, actor));
      return {
        items: own
          .slice(0, LIMITS.list.most)
          .map(({ id, format, path, at, actor, imported, undoneAt }) =>
            defined({ id, format, path, at, actor, imported, undoneAt }),
          ),
      };
    }),
});

export const undoImport = operation({
  summary: "Take out all that an import brought. Importing the source again brings it back",
  fields: {
    id: asFlag(integer("As `import list` shows it: the latest unless given"), { placeholder: "ID" }),
  },
  readOnly: false,
  async run(context, { id }): Promise<Undone> {
    const entry = await context.read((snapshot) => findImport(context, snapshot, id));
    const [warnings, decisions]: [string[], string[]] = [[], []];
    const counts = { undone: 0, kept: 0 };
    const note = (outcome: string | boolean): void => {
      if (outcome === true) counts.undone += 1;
      else if (outcome && ++counts.kept <= MOST_WARNINGS) warnings.push(outcome);
    };
    const seen = new Set<string>();
    for await (const events of eventsOfImport(context, entry)) {
      await context.writeAside(async (writer) => {
        for (const { record } of events) {
          const state = seen.has(record) ? undefined : await stateOf(writer.transaction, record);
          if (!state) continue;
          if (state.version > 1) seen.add(record);
          const { isChanged, stays } = await undoRecord(context, writer, entry, state);
          if (isChanged && (state as Partial<Memory>).content?.kind === "decision") decisions.push(record);
          note(isChanged);
          note(stays ?? false);
        }
      });
      context.progress("Undoing", counts.undone);
      await rest();
    }
    await undoFiles(context, entry, note);
    warnings.push(...(await notify(context, "afterMemoryChange", decisions)));
    // Last, so that an undo which was cut short can be run again.
    await context.writeAside(({ transaction }) =>
      changeRuns(transaction, entry.runs, { undoneAt: context.now.toISOString() }),
    );
    return { id: entry.id, format: entry.format, path: entry.path, ...counts, ...warned(warnings) };
  },
});

async function findImport(
  context: Context,
  snapshot: Snapshot,
  id: number | undefined,
): Promise<WholeImport> {
  for (const entry of await importsOf(snapshot)) {
    const isOwn = actsFor(context.principal, entry.actor);
    if (id === undefined ? entry.undoneAt !== undefined || !isOwn : !entry.runs.includes(id)) continue;
    if (!isOwn) requireHuman(context, "undo another's import");
    if (entry.undoneAt === undefined) return entry;
    throw new RookeryError(
      "wrong_state",
      `Import ${id} is undone already.`,
      "Import its source again to bring it back.",
    );
  }
  throw new RookeryError(
    "not_found",
    `There is no import ${id ?? "to undo"}.`,
    "`rookery import list` shows them.",
  );
}
