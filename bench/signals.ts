import { open } from "../src/index.js";
import { WEIGHTS } from "../src/search/weights.js";
import { type Answer, withCorpus } from "./ask.js";
import { mainMeasure, mean, reciprocalRank } from "./measures.js";
import { printTable } from "./scratch.js";
import { readSet } from "./sets.js";

type Weight = keyof typeof WEIGHTS;

const BY_WORDS: readonly Weight[] = [
  "completion",
  "typo",
  "code",
  "neighbours",
  "reply",
  "thread",
  "substance",
  "question",
  "person",
  "period",
  "spokenDate",
  "when",
  "echo",
  "verbatim",
  "phrases",
  "copy",
];

/** What each signal adds: the figures with it, less those with its weight at zero. It runs the source, whose weights can be reached. */
export async function benchSignals(folder: string, names: readonly string[]): Promise<void> {
  const rows = BY_WORDS.map((weight): string[] => [weight]);
  for (const name of names) {
    const [all, without] = [[] as Answer[], BY_WORDS.map((): Answer[] => [])];
    for (const corpus of readSet(folder, name)) {
      await withCorpus(
        corpus,
        async (ask) => {
          all.push(...(await ask()));
          for (const [index, weight] of BY_WORDS.entries()) {
            const usual = WEIGHTS[weight];
            WEIGHTS[weight] = 0;
            without[index]!.push(...(await ask()));
            WEIGHTS[weight] = usual;
          }
        },
        open,
      );
    }
    for (const [index, answers] of without.entries()) {
      const gains = [mainMeasure(all), reciprocalRank].map(
        (measure) => Math.round(1000 * (mean(all, measure) - mean(answers, measure))) / 10,
      );
      rows[index]!.push(gains.some(Boolean) ? gains.map((gain) => gain.toFixed(1)).join(" / ") : "");
    }
  }
  printTable([["Signal", ...names], ...rows]);
}
