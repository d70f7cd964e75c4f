import { feature } from "../../engine/feature.js";
import type { Importer } from "./formats/entry.js";

export type * from "./port.js";

/** Loads a format that lives outside this folder. */
type FormatLoader = () => Promise<Importer>;

async function formatsWith(transcripts: readonly FormatLoader[]): Promise<readonly Importer[]> {
  const { allFormats } = await import(/* seldom */ "./formats/formats.js");
  return allFormats(await Promise.all(transcripts.map((load) => load())));
}

/** A feature may not import a harness, so it is handed the readers of their transcripts. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- the types of its operations are inferred
export const importFeature = (transcripts: readonly FormatLoader[]) =>
  feature({
    operations: {
      import: async () =>
        (await import(/* seldom */ "./import.js")).importFile(await formatsWith(transcripts)),
      "import.discover": async () =>
        (await import(/* seldom */ "./discover.js")).discover(await formatsWith(transcripts)),
      "import.list": async () => (await import(/* seldom */ "./undo.js")).listImports,
      "import.undo": async () => (await import(/* seldom */ "./undo.js")).undoImport,
    },
    commands: async () => (await import("./commands.js")).COMMANDS,
    library: () => import(/* seldom */ "./library.js"),
    async onPurge({ ports }) {
      await ports.dropLeftCopies?.();
      return [];
    },
  });
