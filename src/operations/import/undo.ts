import { actsFor } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { type Memory } from "../../memory/memory.js";
import type { Snapshot } from "../../store/port.js";
import { followDecisions } from "../decision-entries.js";
import { integer } from "../fields.js";
import { stateOf } from "../find.js";
import { type Context, operation, requireHuman } from "../operation.js";
import { rest } from "../pacing.js";
import { type Warned, warned } from "../present.js";
import { eventsOfImport, type LedgerEntry, ledgerOf, type PastImport, saveEntry } from "./ledger.js";
import { undoEvent } from "./undo-event.js";
import { undoFiles } from "./undo-files.js";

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
      const items: PastImport[] = [];
      for await (const { spans: _, files: _files, switchedOn: _on, ...past } of ledgerOf(snapshot))
        if (actsFor(context.principal, past.actor) && items.push(past) === LIMITS.list.most) break;
      return { items };
    }),
});

export const undoImport = operation({
  summary: "Take out all that an import brought. Importing the source again brings it back",
  fields: { id: integer("As `import list` shows it: the latest unless given") },
  readOnly: false,
  async run(context, { id }): Promise<Undone> {
    const entry = await context.read((snapshot) => findImport(context, snapshot, id));
    const [warnings, decisions]: [string[], string[]] = [[], []];
    const counts = { undone: 0, kept: 0 };
    const note = (outcome: string | boolean): void => {
      if (outcome === true) counts.undone += 1;
      else if (outcome && ++counts.kept <= MOST_WARNINGS) warnings.push(outcome);
    };
    for await (const events of eventsOfImport(context, entry)) {
      await context.writeAside(async (writer) => {
        for (const event of events) {
          const state = await stateOf(writer.transaction, event.record);
          const outcome = state ? await undoEvent(context, writer, entry, state, event) : false;
          if (outcome === true && (state as Partial<Memory>).content?.kind === "decision")
            decisions.push(event.record);
          note(outcome);
        }
      });
      context.progress("Undoing", counts.undone);
      await rest();
    }
    await undoFiles(context, entry, note);
    warnings.push(...(await followDecisions(context, decisions)));
    // Last, so that an undo which was cut short can be run again.
    await context.writeAside(({ transaction }) =>
      saveEntry(transaction, { ...entry, undoneAt: context.now.toISOString() }),
    );
    return { id: entry.id, format: entry.format, path: entry.path, ...counts, ...warned(warnings) };
  },
});

async function findImport(
  context: Context,
  snapshot: Snapshot,
  id: number | undefined,
): Promise<LedgerEntry> {
  for await (const entry of ledgerOf(snapshot)) {
    const isOwn = actsFor(context.principal, entry.actor);
    if (id === undefined ? entry.undoneAt !== undefined || !isOwn : entry.id !== id) continue;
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
