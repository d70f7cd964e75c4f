import { LIMITS } from "../../core/limits.js";
import { phrase } from "../../engine/fields.js";
import { operation, requireHuman } from "../../engine/operation.js";
import { type Warned, warned } from "../../engine/warnings.js";
import { homeOf } from "../../engine/workplace.js";
import { fileEventsOf } from "../export/index.js";

export const init = operation({
  summary: "Create the home if it is missing. Any other command does that too",
  fields: {},
  readOnly: false,
  async run(context): Promise<{ home: string; origin: string }> {
    const { origin } = await context.write(({ transaction }) => transaction.head());
    return { home: homeOf(context), origin };
  },
});

export const backup = operation({
  summary:
    "Copy the store, personas and your notes to one file, consistently, while others go on writing. Humans only",
  fields: { path: phrase("The new file. In the home's backups folder unless given", LIMITS.pathBytes) },
  readOnly: false,
  forRepair: true,
  async run(context, { path }): Promise<{ path: string } & Warned> {
    requireHuman(context, "back up the home, which holds every actor's private records", { confirm: false });
    const warnings = new Set<string>();
    const files = await fileEventsOf(context, (warning) => warnings.add(warning));
    const copy = await context.store.backup(
      path === undefined ? undefined : context.scope.absolute(path),
      files,
    );
    return { path: copy, ...warned([...warnings]) };
  },
});
