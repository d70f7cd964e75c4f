import { type CommandGroup, over } from "../../engine/command.js";
import { showImports, showUndone } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "home",
  commands: {
    import: {
      positionals: ["path"],
      examples: [
        "import --discover",
        "import ~/.claude/projects --dry-run",
        "import ~/Downloads/chatgpt-export.zip",
        "import facts.csv --text-column Fact --project . --visibility workspace",
      ],
      load: async (loadOperation) =>
        (await import(/* seldom */ "./import-command.js")).importCommand(await loadOperation("import")),
    },
    "import list": over("import.list", { show: showImports, examples: ["import list"] }),
    "import undo": over("import.undo", {
      positionals: ["id"],
      show: showUndone,
      examples: ["import undo", "import undo 3"],
    }),
  },
};
