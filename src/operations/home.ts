import { LIMITS } from "../core/limits.js";
import { phrase } from "./fields.js";
import { operation, requireHuman } from "./operation.js";

export const init = operation({
  summary: "Create the home if it is missing. Any other command does that too",
  fields: {},
  readOnly: false,
  async run(context): Promise<{ home: string; origin: string }> {
    const { origin } = await context.write(({ transaction }) => transaction.head());
    return { home: context.store.home, origin };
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
