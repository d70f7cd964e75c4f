import { type Answer, withCorpus } from "./ask.js";
import { printTable } from "./scratch.js";
import { readSet, type SetCorpus } from "./sets.js";

const AS_THE_HOOK = { limit: 3, confident: true };

/** What is stored, and whose questions are about something else. */
const PAIRS = [
  { stored: "locomo", foreign: "stackfaq", merged: false },
  { stored: "locomo", foreign: "stackfaq", merged: true },
  { stored: "stackfaq", foreign: "locomo", merged: false },
  { stored: "gitbugs", foreign: "locomo", merged: false },
  { stored: "gitbugs", foreign: "stackfaq", merged: false },
];

export async function benchConfident(folder: string, names: readonly string[]): Promise<void> {
  const rows = [["Stored", "Own questions: relevant in top 3", "Other questions from", "No hit"]];
  for (const { stored, foreign, merged } of PAIRS) {
    if (!names.includes(stored) || !names.includes(foreign)) continue;
    const corpora = merged ? [inOneStore(readSet(folder, stored))] : readSet(folder, stored);
    const strangers = readSet(folder, foreign).flatMap(({ queries }) => queries);
    const own: Answer[] = [];
    const others: Answer[] = [];
    for (const { memories, queries } of corpora) {
      const answers = await withCorpus({ memories, queries: [...queries, ...strangers] }, (ask) =>
        ask(AS_THE_HOOK),
      );
      own.push(...answers.slice(0, queries.length));
      others.push(...answers.slice(queries.length));
    }
    rows.push([
      merged ? `${stored}, all in one home` : stored,
      share(own, ({ asked, ids }) => ids.some((id) => asked.relevant.includes(id))),
      foreign,
      share(others, ({ ids }) => ids.length === 0),
    ]);
  }
  if (rows.length > 1) printTable(rows);
}

function inOneStore(corpora: readonly SetCorpus[]): SetCorpus {
  return {
    memories: corpora.flatMap(({ memories }, index) =>
      memories.map((one) => ({
        ...one,
        id: `${index} ${one.id}`,
        thread: one.thread && `${index} ${one.thread}`,
      })),
    ),
    queries: corpora.flatMap(({ queries }, index) =>
      queries.map((one) => ({ ...one, relevant: one.relevant.map((id) => `${index} ${id}`) })),
    ),
  };
}

function share(answers: readonly Answer[], isGood: (answer: Answer) => boolean): string {
  return `${((100 * answers.filter(isGood).length) / answers.length).toFixed(1)}%`;
}
