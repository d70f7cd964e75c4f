import { invalidField } from "../../core/errors.js";
import type { Loaded } from "../../engine/command.js";
import { flag } from "../../engine/fields.js";
import type { Operation } from "../../engine/operation.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { showDiscovered, showImported } from "./text.js";

/** With `--discover` it runs another operation, which needs no path. */
export const importCommand = ({ summary, fields }: Operation): Loaded => ({
  summary,
  fields: {
    ...fields,
    path: { ...fields.path!, required: undefined },
    discover: flag("In place of a path: list what lies in the usual places"),
  },
  async run({ input: { discover, ...input }, terminal, connect }) {
    // Or after one very long line, V8 lets garbage grow to four times what that line took.
    process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=50");
    if (discover !== true)
      await terminal.result(await runUnchecked(connect(), "import", input), showImported);
    else if (input.path === undefined)
      await terminal.result(await connect().run("import.discover"), showDiscovered);
    else throw invalidField("discover", "takes no path", "Give only one of them.");
    return undefined;
  },
});
