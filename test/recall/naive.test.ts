import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { localPrincipal } from "../../src/core/actors.js";
import { DAY_MS } from "../../src/core/time.js";
import { gatherClues } from "../../src/search/query.js";
import { bestDocuments } from "../../src/search/score.js";
import { oneTypoFrom } from "../../src/search/typos.js";
import { WEIGHTS as W } from "../../src/search/weights.js";
import { SqliteStore } from "../../src/store/sqlite/store.js";
import { file } from "../store/contract.js";
import { scratch } from "../support/scratch.js";

const WORDS = ["a", "b", "c", "d", "e"];
const PERIOD = { words: "then", from: 0, to: 2, days: [0, DAY_MS] };
const reader = { reader: localPrincipal({ kind: "agent", id: "ann" }), types: ["thing"] };

const entry = fc.record({
  words: fc.dictionary(fc.constantFrom(...WORDS, "@a"), fc.integer({ min: 1, max: 4 }), { minKeys: 1 }),
  length: fc.integer({ min: 1, max: 60 }),
  traits: fc.constantFrom(0, 0, 7, 15, 16, 31),
  thread: fc.constantFrom(undefined, "t", "t", "u"),
  at: fc.constantFrom(0, 1, 2, 3, 4, 3 * DAY_MS),
  state: fc.constantFrom("shown", "shown", "shown", "shown", "hidden", "ended", "forgotten"),
});
const round = fc.record({
  writes: fc.array(fc.tuple(fc.nat(20), entry), { minLength: 1, maxLength: 8 }),
  query: fc.subarray(WORDS, { minLength: 1 }),
  dated: fc.boolean(),
  asksWhen: fc.boolean(),
  count: fc.integer({ min: 1, max: 12 }),
});

/** The formula of docs/recall.md, document by document, with no index. */
function naiveScores(documents, { query, dated, asksWhen }) {
  const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
  const bm25 = (one, all, word) => {
    const [count, holding] = [one?.words[word] ?? 0, all.filter(({ words }) => words[word]).length];
    const relative = count && (one.length * all.length) / sum(all, ({ length }) => length);
    const damping = W.saturation * (1 - W.lengthPenalty + W.lengthPenalty * relative);
    return (
      (Math.log(1 + (all.length - holding + 0.5) / (holding + 0.5)) * count * (W.saturation + 1)) /
      (count + damping)
    );
  };
  const threads = [...new Set(documents.flatMap(({ thread }) => thread ?? []))].map((name) => {
    const parts = documents.filter(({ thread }) => thread === name);
    const words = Object.fromEntries(
      WORDS.map((word) => [word, sum(parts, (part) => part.words[word] ?? 0)]),
    );
    return { parts, words, length: sum(parts, ({ length }) => length) };
  });
  const byWords = (one) => sum(query, (word) => bm25(one, documents, word));
  const isDated = (one) => dated && one?.at < PERIOD.to;
  const worth = sum(query, (word) => {
    const holding = Math.max(1, documents.filter(({ words }) => words[word]).length);
    return Math.log(1 + (documents.length - holding + 0.5) / (holding + 0.5));
  });
  const byTime = documents.some((one) => isDated(one) && byWords(one)) ? 0 : W.timeAlone * worth;
  const own = (one) => byWords(one) + (isDated(one) ? byTime : 0);
  const asking = (one) => ((one?.traits ?? 0) % 16) / 15;
  const namesPerson = query.includes("a") && documents.some(({ words }) => words.a);
  return documents.flatMap((one) => {
    let score = own(one);
    const thread = threads.find(({ parts }) => parts.includes(one));
    if (thread) {
      const beside = (step) => thread.parts[thread.parts.indexOf(one) + step];
      const lent = (step) =>
        sum(query, (word) => (one.words[word] ? 0 : bm25(beside(step), documents, word)));
      const borrowed = lent(-1) + 0.6 * (lent(-2) + lent(1));
      if (score + borrowed === 0) return [];
      score +=
        (W.neighbours * borrowed + W.reply * asking(beside(-1)) * own(beside(-1))) /
        (1 + (one.length / W.selfSufficient) ** 2);
      score += W.thread * sum(query, (word) => bm25(thread, threads, word));
      score *= Math.min(1, one.length / 40) ** W.substance;
    }
    score *= 1 - W.question * asking(one);
    if (namesPerson && one.words["@a"]) score *= 1 + W.person;
    if (isDated(one)) score *= 1 + W.period;
    else if (dated && thread && one.at < PERIOD.to + 2 * DAY_MS) score *= 1 + W.soonAfter;
    if (asksWhen && one.traits >= 16) score *= 1 + W.when;
    return score > 0 ? [{ id: one.id, score }] : [];
  });
}

test("the index scores as a naive scorer does, while another connection goes on writing", async () => {
  const home = join(scratch(), "home");
  const [writer, asker] = [new SqliteStore(home), new SqliteStore(home)];
  for (const store of [writer, asker]) onTestFinished(() => store.close());
  await fc.assert(
    fc.asyncProperty(
      fc.array(round, { minLength: 2, maxLength: 6 }),
      fc.nat(300),
      async (rounds, padding) => {
        const model = new Map();
        await writer.write(async (transaction) => {
          await transaction.resetIndexes(1);
          // So that the documents lie across the end of a page.
          for (let n = 0; n < (padding > 240 ? 245 : 0); n++)
            await file(transaction, `PAD${n}`, { search: null });
        });
        for (const asked of rounds) {
          await writer.write(async (transaction) => {
            for (const [number, { words, length, traits, thread, at, state }] of asked.writes) {
              const search =
                state === "forgotten" ? null : { thread, until: state === "ended" ? 9 : undefined };
              await file(transaction, `R${number}`, {
                words,
                length,
                traits,
                at,
                search,
                facet: state === "hidden" ? { audience: ["agent:bob"] } : {},
              });
              model.set(number, { id: `R${number}`, words, length, traits, thread, at, state });
            }
          });
          const wanted = naiveScores(
            [...model.values()].filter(({ state }) => state === "shown"),
            asked,
          ).toSorted((a, b) => b.score - a.score);
          await asker.read(async (snapshot) => {
            const corpus = await snapshot.corpus(reader);
            const clues = await gatherClues(
              corpus,
              asked.query.map((word) => ({ text: word, word, role: "word" })),
              "completions",
            );
            const periods = asked.dated ? [PERIOD] : [];
            const { best, total } = bestDocuments(
              corpus,
              { clues, periods, asksWhen: asked.asksWhen },
              asked.count,
            );
            expect([total, best.length]).toEqual([wanted.length, Math.min(wanted.length, asked.count)]);
            const records = await snapshot.documents(best.map(({ document }) => document));
            for (const [place, { score, signals }] of best.entries()) {
              expect(score).toBeCloseTo(wanted[place].score, 3);
              expect(score).toBeCloseTo(wanted.find(({ id }) => id === records[place].state.id).score, 3);
              expect(Object.values(signals).reduce((sum, part) => sum + part)).toBeCloseTo(score, 4);
            }
          });
        }
      },
    ),
    { numRuns: 60 },
  );
});

test("any one slip of a word is among the spellings that are tried for it", () => {
  const letter = fc.constantFrom(..."aeqz".split(""));
  fc.assert(
    fc.property(
      fc.array(letter, { minLength: 2, maxLength: 9 }),
      fc.nat(),
      letter,
      fc.nat(3),
      (letters, place, other, kind) => {
        const at = place % (letters.length - 1);
        const slips = [
          letters.toSpliced(at, 1),
          letters.toSpliced(at, 0, other),
          letters.with(at, other),
          letters.toSpliced(at, 2, letters[at + 1], letters[at]),
        ];
        const [word, typed] = [letters.join(""), slips[kind].join("")];
        expect(oneTypoFrom(typed).includes(word)).toBe(typed !== word);
      },
    ),
  );
});
