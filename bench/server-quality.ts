import { type Answer, withCorpus } from "./ask.js";
import { mainMeasure, mean } from "./measures.js";
import { open, printTable } from "./scratch.js";
import { withoutSecrets, withServer } from "./serve.js";
import { readSet } from "./sets.js";

/** The main measure through a server on PostgreSQL, beside a local home's. Each corpus has a workspace of its own. */
export async function benchServerQuality(
  folder: string,
  names: readonly string[],
  semantic: boolean,
): Promise<void> {
  const rows = [[semantic ? "Set, by meaning" : "Set", "Queries", "SQLite", "PostgreSQL"]];
  await withServer(semantic ? ["--semantic"] : [], async ({ newWorkspace }) => {
    for (const name of names) {
      const sides: Answer[][] = [[], []];
      for (const { memories, queries } of readSet(folder, name)) {
        const texts = await withoutSecrets(memories.map(({ text }) => text));
        const corpus = { queries, memories: memories.map((memory, at) => ({ ...memory, text: texts[at]! })) };
        const servers = [undefined, await newWorkspace()];
        await Promise.all(
          servers.map((server, side) =>
            withCorpus(
              corpus,
              async (ask, reader) => {
                if (semantic) await (server ? reader.semantic.catchUp() : reader.semantic.on());
                sides[side]!.push(...(await ask()));
              },
              open,
              server,
            ),
          ),
        );
      }
      rows.push([
        name,
        String(sides[0]!.length),
        ...sides.map((answers) => mean(answers, mainMeasure(answers)).toFixed(3)),
      ]);
    }
  });
  printTable(rows);
}
