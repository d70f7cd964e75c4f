import { invalidField } from "../../core/errors.js";
import { flag } from "../../engine/fields.js";
import { showDiscovered, showImported, showImports, showUndone } from "../../features/import/text.js";
import { type Command, over } from "../../engine/command.js";

const importing = over("import", {
  positionals: ["path"],
  show: showImported,
  examples: [
    "import --discover",
    "import ~/.claude/projects --dry-run",
    "import ~/Downloads/chatgpt-export.zip",
    "import facts.csv --text-column Fact --project . --visibility workspace",
  ],
});

export const IMPORT_COMMANDS: Readonly<Record<string, Command>> = {
  import: {
    ...importing,
    async load() {
      const loaded = await importing.load();
      const path = { ...loaded.fields.path!, required: undefined };
      return {
        summary: loaded.summary,
        fields: {
          ...loaded.fields,
          path,
          discover: flag("In place of a path: list what lies in the usual places"),
        },
        async run({ input: { discover, ...input }, ...invocation }) {
          // Or after one very long line, V8 lets garbage grow to four times what that line took.
          process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=50");
          if (discover !== true) return loaded.run({ ...invocation, input });
          if (input.path !== undefined)
            throw invalidField("discover", "takes no path", "Give only one of them.");
          await invocation.terminal.result(await invocation.connect().run("import.discover"), showDiscovered);
          return undefined;
        },
      };
    },
  },
  "import list": over("import.list", { show: showImports, examples: ["import list"] }),
  "import undo": over("import.undo", {
    positionals: ["id"],
    show: showUndone,
    examples: ["import undo", "import undo 3"],
  }),
};
