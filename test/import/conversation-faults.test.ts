import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/core/limits.js";
import { handOffs, talk } from "../harnesses/hook/talk.js";
import { newProject } from "../support/project.js";
import { exported, jsonLines, newHome, texts } from "../support/scratch.js";
import { sample, sampleFile, zipped } from "./support.js";
import { chatgptTalk, claudeLines, timeAt } from "./talks.js";

/** In the order in which they were stored. */
async function turnsOf(rookery) {
  const created = (await exported(rookery)).filter(({ payload }) => payload.content?.kind === "turn");
  return created.map(({ payload }) => payload.content.text);
}

const transcript = (...given: Parameters<typeof claudeLines>) => jsonLines(claudeLines(...given));
const exchange = (asked, answered) => [
  ["user", asked],
  ["assistant", [{ type: "text", text: answered }]],
];

test("a turn is recalled with its speaker, time, thread and project, beside the hooks' hand-off", async () => {
  const place = await newProject();
  const claude = talk(place, { session: "s1" });
  claude.prompt("Mend the crate");
  claude.end();
  const path = sampleFile(
    "a.jsonl",
    transcript("s1", exchange("Mend the crate", "It has oak slats now."), place.root),
  );
  expect(await place.rookery.import(path)).toMatchObject({ format: "claude-code", imported: 2 });

  const [hit] = (await place.rookery.recall({ query: "oak slats" })).hits;
  expect(await place.rookery.get(hit.id)).toMatchObject({
    kind: "turn",
    author: { kind: "agent", id: "claude" },
    at: timeAt(1),
    thread: "claude:s1",
    visibility: "personal",
    project: (await handOffs(place.rookery))[0].project,
  });
  expect((await place.rookery.recall({ query: "crate", kind: "turn" })).hits[0]).toMatchObject({
    text: "Mend the crate",
    author: { kind: "human" },
  });
  expect(await handOffs(place.rookery)).toHaveLength(1);
});

test("ten rounds import neither the brief nor recalled text that has since been forgotten", async () => {
  const place = await newProject();
  const { id } = await place.rookery.remember({ text: "The safe opens with the walnut key" });
  const [recalled, brief] = [
    place.cli(["recall", "walnut"], { cwd: place.root }).stdout,
    talk(place).start(),
  ];
  expect([recalled, brief]).toEqual([expect.stringContaining("walnut"), expect.stringContaining("walnut")]);
  await place.rookery.forget(id, { reason: "It moved" });

  const folder = sample({});
  const expected = [];
  for (let round = 0; round < 10; round++) {
    const lines = [
      ["user", brief],
      ["user", [{ type: "tool_result", content: recalled }]],
      ...exchange(`${brief}\nStep ${round}`, `I found:\n${recalled}\nThat is all.`),
    ];
    await place.rookery.import(sample({ [`${round}.jsonl`]: transcript(`s${round}`, lines) }, folder));
    expected.push(`Step ${round}`, "I found:\nThat is all.");
  }
  expect(await turnsOf(place.rookery)).toEqual(expected);
});

test("only the key is masked, also where a terminal's code stands in it", async () => {
  const rookery = await newHome().human();
  const key = ["sk", "test", "4f9Qz7Lm2Xc8Vb1Nd6Hs3Kp0"].join("-");
  const said = (secret) =>
    `Use ${secret} at 3f786850e387550fdab836ed7e6dc881de23001b\n  on risk-assessment-for-billing-jobs`;
  await rookery.import(
    sampleFile("a.jsonl", transcript("s", exchange(said(key), said(key.replace("Qz", "\x1b[0mQz"))))),
  );
  expect(await turnsOf(rookery)).toEqual([said("[masked]"), said("[masked]")]);
  expect(JSON.stringify(await exported(rookery))).not.toContain(key.slice(-12));
});

test("an export imported twice, then under a new name with two more conversations, adds only those", async () => {
  const rookery = await newHome().human();
  const talks = ["rope", "sails", "tar", "oars"].map((topic) =>
    chatgptTalk(topic, [
      ["q", "root", "user", `Where is the ${topic}?`],
      ["a", "q", "assistant", `The ${topic} is aft.`],
    ]),
  );
  const first = zipped({ "conversations.json": JSON.stringify(talks.slice(0, 2)) });
  expect(await rookery.import(first)).toMatchObject({ format: "chatgpt", imported: 4, skipped: 0 });
  expect(await rookery.import(first)).toMatchObject({ imported: 0, skipped: 4 });
  const later = sampleFile("later.json", JSON.stringify(talks.toReversed()));
  expect(await rookery.import(later)).toMatchObject({ imported: 4, skipped: 4 });
  expect(new Set(await turnsOf(rookery)).size).toBe(8);
});

test("a fork adds only what is new in it, whichever comes first", async () => {
  const shared = exchange("Mend the crate", "Which wood?");
  const parent = transcript("parent", [...shared, ["user", "Oak"]]);
  const fork = transcript("fork", [...shared, ["user", "Pine", { uuid: "other" }]], undefined, "parent");
  const [one, two] = [await newHome().human(), await newHome().human()];
  await one.import(sample({ "a.jsonl": parent, "b.jsonl": fork }));
  for (const lines of [fork, parent]) await two.import(sampleFile("a.jsonl", lines));
  for (const rookery of [one, two])
    expect((await turnsOf(rookery)).toSorted()).toEqual(["Mend the crate", "Oak", "Pine", "Which wood?"]);
});

test("a live transcript's whole lines come first and the rest later", async () => {
  const rookery = await newHome().human();
  const whole = Buffer.from(transcript("s", [...exchange("One", "Two"), ...exchange("Thrée", "One")]));
  const cut = whole.indexOf("é") + 1;
  const path = sampleFile("live.jsonl", whole.subarray(0, cut));
  expect(await rookery.import(path)).toMatchObject({
    imported: 2,
    reasons: [expect.stringMatching(/^live.jsonl, line 4: The last line is not whole/)],
  });
  appendFileSync(path, whole.subarray(cut));
  expect(await rookery.import(path)).toMatchObject({ imported: 2, present: 2, reasons: [] });
  expect(await turnsOf(rookery)).toEqual(["One", "Two", "Thrée", "One"]);
});

test("a text over the limit is cut, a line over the limit is skipped, and both are counted", async () => {
  const { folder, human } = newHome();
  const [rookery, path] = [await human(), join(folder, "long.jsonl")];
  const dump = [{ type: "tool_result", content: "x".repeat(LIMITS.import.lineBytes) }];
  writeFileSync(
    path,
    transcript("s", [
      ["user", "a long log\n".repeat(150_000)],
      ["user", dump],
      ["assistant", "Seen."],
    ]),
  );
  expect(await rookery.import(path)).toMatchObject({
    imported: 2,
    cut: 1,
    warnings: [expect.stringContaining("long.jsonl, line 2")],
    reasons: ["long.jsonl, line 3: The line is over 32 MiB."],
  });
  const [pasted, answer] = await turnsOf(rookery);
  expect([pasted.slice(-4), pasted.length > LIMITS.textBytes / 2, answer]).toEqual(["log…", true, "Seen."]);
});

test("among dumps, metadata and a broken file, both sides of each conversation come in", async () => {
  const rookery = await newHome().human();
  const folder = sample({
    "shop/0-broken.jsonl": Buffer.from([0, 255, 254, 10, 123]),
    "shop/a.jsonl": transcript("a", exchange("Mend the crate", "It is mended.")),
    "shop/a/tool-results/1.txt": "A dump",
    "shop/a/tool-results/2.jsonl": transcript("dump", exchange("A dump", "A dump")),
    "shop/a/subagents/agent-1.meta.json": '{"text":"A dump"}',
    "shop/memory/MEMORY.md": "A dump",
    "yard/b.jsonl": `not JSON\n${transcript("b", exchange("Tar the hull", "It is tarred."))}`,
  });
  const { reasons } = await rookery.import(folder);
  expect(reasons.map((reason) => reason.split(":")[0]).toSorted()).toEqual([
    "shop/0-broken.jsonl",
    "yard/b.jsonl, line 1",
  ]);
  expect((await turnsOf(rookery)).toSorted()).toEqual([
    "It is mended.",
    "It is tarred.",
    "Mend the crate",
    "Tar the hull",
  ]);
  expect(await texts(rookery, "dump")).toEqual([]);
});

test("an export from 2023 keeps its times and order, and only the answer that was kept", async () => {
  const rookery = await newHome().human();
  const nodes = [
    ["q", "root", "user", "Name the boat"],
    ["kept", "q", "assistant", "Aurora"],
    ["then", "kept", "user", "Good choice"],
    ["regenerated", "q", "assistant", "Borealis"],
  ];
  const path = sampleFile("conversations.json", JSON.stringify([chatgptTalk("boat", nodes, "then")]));
  expect(await rookery.import(path)).toMatchObject({ imported: 3, skipped: 1 });
  expect(await turnsOf(rookery)).toEqual(["Name the boat", "Aurora", "Good choice"]);
  expect((await rookery.recall({ query: "Aurora" })).hits[0].at).toBe("2023-03-28T10:40:01.250Z");
});
