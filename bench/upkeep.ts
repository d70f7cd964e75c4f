import { type Answer, withCorpus } from "./ask.js";
import { mean, recallAt } from "./measures.js";
import { inScratch, open, printTable } from "./scratch.js";
import { readSet } from "./sets.js";
import type { Workload } from "./workload.js";

const REINFORCING_RECALLS = 300;
const SIZES = [10_000, 100_000];

/** Each home is first asked its own questions, round and round, with reinforcement on. */
export async function benchUse(folder: string, names: readonly string[]): Promise<void> {
  if (!names.includes("locomo")) return;
  const rows = [["locomo", "Rank-1", "Recall@10"]];
  for (const recalls of [0, REINFORCING_RECALLS]) {
    const answers: Answer[] = [];
    for (const corpus of readSet(folder, "locomo")) {
      await withCorpus(corpus, async (ask, reader) => {
        for (let n = 0; n < recalls; n += 1)
          await reader.recall({ query: corpus.queries[n % corpus.queries.length]!.query });
        answers.push(...(await ask()));
      });
    }
    const first = mean(answers, ({ asked, ids }) => Number(asked.relevant.includes(ids[0]!)));
    rows.push([
      recalls === 0 ? "A fresh store" : `After ${recalls} reinforcing recalls`,
      first.toFixed(3),
      mean(answers, recallAt(10)).toFixed(3),
    ]);
  }
  printTable(rows);
}

export async function benchScan({ texts }: Workload): Promise<void> {
  const rows = [["Memories", "scan", "For each memory"]];
  for (const size of SIZES) {
    await inScratch(async (home) => {
      const rookery = await open({ home });
      await rookery.rememberMany(texts.slice(0, size).map((text) => ({ text })));
      const started = performance.now();
      await rookery.scan();
      const ms = performance.now() - started;
      await rookery.close();
      rows.push([
        size.toLocaleString("en"),
        `${(ms / 1000).toFixed(1)} s`,
        `${Math.round((ms * 1000) / size)} µs`,
      ]);
    });
  }
  printTable(rows);
}
