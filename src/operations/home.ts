import { RookeryError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { defined } from "../core/objects.js";
import { describeFailures, refreshViews } from "./agent-views/refresh.js";
import { phrase } from "./fields.js";
import { operation, requireHuman, requireOverseer } from "./operation.js";
import { type Warned, warned } from "./present.js";
import { reindex } from "./replay.js";

export const init = operation({
  summary: "Create the home if it is missing. Any other command does that too",
  fields: {},
  readOnly: false,
  async run(context): Promise<{ home: string; origin: string }> {
    const { origin } = await context.write(({ transaction }) => transaction.head());
    return { home: context.store.home, origin };
  },
});

export const rebuild = operation({
  summary: "Make every index and view anew from the log",
  fields: {},
  readOnly: false,
  forRepair: true,
  async run(context): Promise<{ ok: true; events?: number; records?: number } & Warned> {
    const { store, principal, progress } = context;
    if (principal.actor.kind === "system") {
      throw new RookeryError("forbidden", "A system actor cannot rebuild the indexes.", "Do it as a human.");
    }
    requireOverseer(context, undefined, "rebuild the indexes");
    const rebuilt = await store.write(async (transaction) => {
      const { sequence } = await reindex(transaction, progress);
      // The totals would tell an agent how much is hidden from it.
      const totals = principal.admin
        ? { events: sequence, records: (await transaction.census()).records }
        : {};
      return defined({ ok: true as const, ...totals });
    });
    return { ...rebuilt, ...warned(describeFailures(principal, await refreshViews(context, true))) };
  },
});

export const backup = operation({
  summary: "Copy the store to one file, consistently, while others go on writing. Humans only",
  fields: { path: phrase("The new file. In the home's backups folder unless given", LIMITS.pathBytes) },
  readOnly: false,
  forRepair: true,
  async run(context, { path }): Promise<{ path: string }> {
    requireHuman(context, "back up the home, which holds every actor's private records", { confirm: false });
    return {
      path: await context.store.backup(path === undefined ? undefined : context.workplace.absolute(path)),
    };
  },
});
