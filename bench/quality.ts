import { type Answer, withCorpus } from "./ask.js";
import { Fts5 } from "./fts5.js";
import { mainMeasure, mean, recallAt, reciprocalRank } from "./measures.js";
import { printTable } from "./scratch.js";
import { readSet, type SetCorpus } from "./sets.js";

export async function benchQuality(
  folder: string,
  names: readonly string[],
  { semantic, deep }: { semantic: boolean; deep: boolean },
): Promise<void> {
  const rows = [
    ["Set", "Queries", "Ranking", "Main measure", "Its held-out half", "MRR", "Recall@1", "Recall@5"],
  ];
  for (const name of names) {
    const rankings = { "plain FTS5": [], words: [], semantic: [], deep: [] } as Record<
      "plain FTS5" | "words" | "semantic" | "deep",
      Answer[]
    >;
    for (const corpus of readSet(folder, name)) {
      rankings["plain FTS5"].push(...askFts5(corpus));
      await withCorpus(corpus, async (ask, reader) => {
        rankings.words.push(...(await ask()));
        if (semantic || deep) await reader.semantic.on({ deep });
        if (semantic) rankings.semantic.push(...(await ask()));
        if (deep) rankings.deep.push(...(await ask({ deep })));
      });
    }
    for (const [ranking, answers] of Object.entries(rankings).filter(([, some]) => some.length > 0)) {
      const main = mainMeasure(answers);
      // Ranking is tuned on the even-numbered queries.
      const heldOut = answers.filter((_, index) => index % 2 === 1);
      const figures = [
        mean(answers, main),
        mean(heldOut, main),
        ...[reciprocalRank, recallAt(1), recallAt(5)].map((measure) => mean(answers, measure)),
      ];
      rows.push([name, String(answers.length), ranking, ...figures.map((figure) => figure.toFixed(3))]);
    }
  }
  printTable(rows);
}

function askFts5({ memories, queries }: SetCorpus): Answer[] {
  const fts = new Fts5(
    ":memory:",
    memories.map(({ text }) => text),
  );
  const search = fts.searcher({ stopWords: false });
  const answers = queries.map((asked) => ({
    asked,
    ids: search(asked.query).map((index) => memories[index]!.id),
  }));
  fts.close();
  return answers;
}
