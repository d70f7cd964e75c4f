import { Fts5 } from "./fts5.js";
import { inScratch, open, printTable } from "./scratch.js";
import { readSet, type SetCorpus, type SetQuery } from "./sets.js";

export interface Answer {
  readonly asked: SetQuery;
  readonly ids: readonly string[];
}

export async function benchQuality(folder: string, names: readonly string[]): Promise<void> {
  const rows = [["Set", "Measure", "Queries", "plain FTS5", "Rookery", "Rookery, held-out half"]];
  for (const name of names) {
    const corpora = readSet(folder, name);
    const baseline = corpora.flatMap(askFts5);
    const ours: Answer[] = [];
    for (const corpus of corpora) ours.push(...(await askRookery(corpus)));

    const hasStale = ours.some(({ asked }) => asked.stale?.length);
    const measure = hasStale ? currentFirst : recallAtTen;
    const score = (answers: readonly Answer[]): string =>
      (answers.reduce((sum, answer) => sum + measure(answer), 0) / answers.length).toFixed(3);
    // Ranking is tuned on the even-numbered queries only.
    const heldOut = ours.filter((_, index) => index % 2 === 1);
    rows.push([
      name,
      hasStale ? "current-first" : "recall@10",
      String(ours.length),
      score(baseline),
      score(ours),
      score(heldOut),
    ]);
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

/** One actor stores, and another asks. */
export function askRookery(
  { memories, queries }: SetCorpus,
  options: { limit: number; confident?: boolean } = { limit: 10 },
  reinforcingRecalls = 0,
): Promise<Answer[]> {
  return inScratch(async (home) => {
    const writer = await open({ home, actor: { kind: "agent", id: "writer" } });
    const stored = await writer.rememberMany(
      memories.map(({ text, at, thread, people }) => ({ text, at, thread, people })),
    );
    await writer.close();
    const idInSet = new Map(stored.map(({ id }, index) => [id, memories[index]!.id]));

    const reader = await open({ home, actor: { kind: "agent", id: "reader" } });
    for (let n = 0; n < reinforcingRecalls; n += 1)
      await reader.recall({ query: queries[n % queries.length]!.query });
    const answers = [];
    for (const asked of queries) {
      const { hits } = await reader.recall({
        query: asked.query,
        now: asked.at,
        ...options,
        reinforce: false,
      });
      answers.push({ asked, ids: hits.map((hit) => idInSet.get(hit.id)!) });
    }
    await reader.close();
    return answers;
  });
}

export function recallAtTen({ asked, ids }: Answer): number {
  return asked.relevant.filter((id) => ids.includes(id)).length / asked.relevant.length;
}

function currentFirst({ asked, ids }: Answer): number {
  const first = ids.find((id) => asked.relevant.includes(id) || asked.stale?.includes(id));
  return first !== undefined && asked.relevant.includes(first) ? 1 : 0;
}
