import type { Answer } from "./ask.js";

export type Measure = (answer: Answer) => number;

export function recallAt(places: number): Measure {
  return ({ asked: { relevant }, ids }) =>
    relevant.filter((id) => ids.slice(0, places).includes(id)).length / relevant.length;
}

/** Within the top ten. */
export function reciprocalRank({ asked, ids }: Answer): number {
  const place = ids.findIndex((id) => asked.relevant.includes(id));
  return place < 0 ? 0 : 1 / (place + 1);
}

/** Current-first for a set that names stale memories, and else recall@10. */
export function mainMeasure(answers: readonly Answer[]): Measure {
  return answers.some(({ asked }) => asked.stale?.length) ? currentFirst : recallAt(10);
}

export function mean(answers: readonly Answer[], measure: Measure): number {
  return answers.reduce((sum, answer) => sum + measure(answer), 0) / answers.length;
}

function currentFirst({ asked, ids }: Answer): number {
  const first = ids.find((id) => asked.relevant.includes(id) || asked.stale?.includes(id));
  return first !== undefined && asked.relevant.includes(first) ? 1 : 0;
}
