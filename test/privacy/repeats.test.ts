import { join } from "node:path";
import { expect, test } from "vitest";
import { NOTICES } from "../../src/core/secrets/notices.js";
import { privateWordsOf, withoutWords } from "../../src/core/secrets/repeats.js";
import { handOffs, talk } from "../harnesses/hook/talk.js";
import { sample, sampleFile } from "../import/support.js";
import { claudeLines } from "../import/talks.js";
import { holders } from "../support/machines.js";
import { newProject, put } from "../support/project.js";
import { git, jsonLines, newHome } from "../support/scratch.js";

const KEY = "9f8Qw7Er6Ty5Ui4O";
const ASKED = `run deploy --api-key ${KEY} --password 'p@ss&w0rd' for <private>Boromiro</private> please`;
const ANSWER = `I deployed with ${KEY} and p@ss&w0rd for Boromiro.`;
const KEPT = "I deployed with [masked] and [masked] for [private].";

const leaksIn = (home) => [KEY, KEY.toLowerCase(), "w0rd", "oromiro"].flatMap((word) => holders(home, word));

test("an open conversation keeps repeats out of its answers, files and branch, also after a purge", async () => {
  const place = await newProject();
  const chat = talk(place);
  chat.prompt(ASKED);
  await place.rookery.purge((await place.rookery.remember({ text: "A slip" })).id);
  expect(holders(place.home, "run deploy")).toEqual([]);
  chat.prompt(`Now write the letter, and try ${KEY} again`);
  git(place.root, "checkout", "-b", "for-boromiro");
  put(place.root, { "letter-Boromiro.md": "Dear all" });
  chat.stop(ANSWER);
  chat.end();
  const [{ text }] = await handOffs(place.rookery);
  expect(text).toContain(KEPT);
  expect(text).toContain("letter-[private].md");
  expect(leaksIn(place.home)).toEqual([]);
});

test("nor is such a file's name noted where there is no git", () => {
  const place = newHome();
  const cwd = sample({ "letter-Boromiro.md": "Dear all" });
  const chat = talk(place, { cwd });
  chat.prompt(ASKED);
  chat.edit(join(cwd, "letter-Boromiro.md"));
  chat.stop(ANSWER);
  chat.end();
  expect(leaksIn(place.home)).toEqual([]);
});

test("an imported conversation has no repeats", async () => {
  const place = newHome();
  const rookery = await place.human();
  const lines = claudeLines("a", [
    ["user", ASKED],
    ["assistant", ANSWER],
    ["user", `Try ${KEY} again`],
  ]);
  await rookery.import(sampleFile("a.jsonl", jsonLines(lines)));
  expect(JSON.stringify(await rookery.recall({ query: "deployed", kind: ["turn"] }))).toContain(KEPT);
  expect(leaksIn(place.home)).toEqual([]);
});

test.each([
  ["+49 170 5551234", "Called +491705551234 at 10", "Called [private] at 10"],
  ["+491705551234", "Called 0170 555-12 34, then 0170 999 8888", "Called [private], then 0170 999 8888"],
  ["Anna Berg", "annaberg.md and letterToAnna2.md", "[private].md and [private].md"],
])("%s is known when it is written otherwise", (hidden, answer, kept) => {
  const words = privateWordsOf(`Call <private>${hidden}</private>`);
  expect(withoutWords(answer, (word) => words.includes(word))).toBe(kept);
});

test.each([
  ["a.md", "# One\nFine.\n\n# Two\nBefore <private> after\n\n# Three\nMore.\n"],
  ["a.csv", "text\nFine <private>x</private>\nBefore <private> after\n"],
  ["a.jsonl", jsonLines(claudeLines("a", [["user", "Before <private> after"]]))],
])("an import names the place in %s where an unclosed tag dropped the rest", async (name, text) => {
  const rookery = await newHome().human();
  const told = async (content) =>
    ((await rookery.import(sampleFile(name, content))).warnings ?? []).filter((one) => /dropped/.test(one));
  expect(await told(text)).toEqual([expect.stringContaining(name)]);
  expect(await told(text.replace(" after", " after</private>"))).toEqual([]);
});

test("an agent is told that the rest was dropped, and only then", async () => {
  const claude = await newHome().agent("claude");
  expect((await claude.remember({ text: "Ask <private>Bo now" })).warnings).toContain(NOTICES.unpaired);
  expect((await claude.remember({ text: "Call <private>Bo</private>" })).warnings).toEqual([NOTICES.private]);
});
