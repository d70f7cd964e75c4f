import { feature } from "../../engine/feature.js";

export const IMPORT = feature({
  operations: {
    import: async () => (await import(/* seldom */ "./import.js")).importFile,
    "import.discover": async () => (await import(/* seldom */ "./discover.js")).discover,
    "import.list": async () => (await import(/* seldom */ "./undo.js")).listImports,
    "import.undo": async () => (await import(/* seldom */ "./undo.js")).undoImport,
  },
  commands: async () => (await import("./commands.js")).COMMANDS,
  library: () => import(/* seldom */ "./library.js"),
  async onPurge({ workplace }) {
    await workplace.dropLeftCopies?.();
    return [];
  },
});
