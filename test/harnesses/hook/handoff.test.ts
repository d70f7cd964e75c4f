import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withoutOwnText } from "../../../src/features/conversations/own-text.js";
import { newProject, put } from "../../support/project.js";
import { exported, git, jsonLines, newHome } from "../../support/scratch.js";
import { handOffs, talk, turnBack } from "./talk.js";

const said = (type, content, extra = {}) => ({ type, message: { role: type, content }, ...extra });

function transcriptOf({ folder }, entries) {
  const transcript_path = join(folder, "transcript.jsonl");
  writeFileSync(transcript_path, typeof entries === "string" ? entries : jsonLines(entries));
  return { transcript_path };
}

test("it holds the request, the answer, the files and the branch, and reaches the next agent", async () => {
  const place = await newProject();
  git(place.root, "switch", "-c", "wishlist");
  const claude = talk(place);
  claude.prompt("Add a wishlist button");
  put(place.root, { "src/button.ts": "" });
  place.write("STATE.md", "# State\n");
  claude.stop("The button is in; its test is missing.");
  expect(claude.compact()).toBeUndefined();

  expect(await handOffs(place.rookery)).toMatchObject([
    {
      author: { kind: "agent", id: "claude" },
      visibility: "personal",
      text: "Hand-off on branch wishlist.\nRequest: Add a wishlist button\nLast answer: The button is in; its test is missing.\nFiles changed: src/button.ts",
    },
  ]);
  expect(talk(place, { harness: "codex" }).start()).toMatch(/Add a wishlist button.*its test is missing/s);
});

test("it replaces its own conversation's earlier one, and only when something changed", async () => {
  const place = await newProject();
  const [one, two] = [talk(place), talk(place, { session: "two" })];
  two.prompt("Translate the imprint");
  two.end();
  one.prompt("Add a wishlist button");
  one.compact();
  one.prompt("Now style the wishlist");
  put(place.root, { "wishlist.css": "" });
  one.stop("It is teal.");
  one.compact();
  const events = (await exported(place.rookery)).length;
  one.prompt("thanks");
  one.stop("You are welcome.");
  one.end();

  expect(await exported(place.rookery)).toHaveLength(events);
  expect((await handOffs(place.rookery)).map(({ text }) => text.split("\n").slice(1))).toEqual([
    ["Request: Now style the wishlist", "Last answer: It is teal.", "Files changed: wishlist.css"],
    ["Request: Translate the imprint"],
  ]);
});

test("a short go-ahead keeps the request before it, and the reminder's turn replaces nothing", async () => {
  const place = await newProject();
  const claude = talk(place);
  claude.prompt("Should the basket use cookies?");
  claude.prompt("do that");
  put(place.root, { "basket.ts": "" });
  claude.prompt(claude.stop("It uses cookies now."));
  claude.stop("Memory is saved.", { stop_hook_active: true });
  claude.end();
  expect((await handOffs(place.rookery))[0].text).toContain(
    "Request: Should the basket use cookies? → do that\nLast answer: It uses cookies now.",
  );
});

test("Gemini's event before every request rewrites it once in ten minutes", async () => {
  const place = await newProject();
  const gemini = talk(place, { harness: "gemini" });
  const ask = async (prompt) => {
    gemini.send("BeforeAgent", { prompt });
    gemini.send("PreCompress", { trigger: "auto" });
    return (await handOffs(place.rookery)).map(({ text }) => text).join();
  };
  expect(await ask("Work on the first thing")).toContain("first thing");
  expect(await ask("Work on the second thing")).toContain("first thing");
  turnBack(place, 11, (notes) => [notes.handedOff, "at"]);
  expect(await ask("Work on the third thing")).toContain("third thing");
  await ask("Work on the last thing");
  gemini.send("SessionEnd");
  expect(await handOffs(place.rookery)).toMatchObject([{ text: expect.stringContaining("last thing") }]);
});

test("only the key is masked, and it is on no disk", async () => {
  const place = await newProject();
  const key = ["sk", "ant", "api03", "Zq8vLm2Xw9Rt4Kp7Hn3Bc6Df1Gj5Ys0Ae"].join("-");
  const rest = "at 9fceb02d0ae598e95dc970b74767f19372d61af8 in risk-assessment-for-billing-jobs";
  const claude = talk(place);
  claude.prompt(`Use ${key} ${rest}`);
  claude.stop(`${"x ".repeat(340)}${key}`);
  claude.end();
  expect((await handOffs(place.rookery))[0].text).toContain(`Request: Use [masked] ${rest}`);
  expect(() => git(place.home, "grep", "--no-index", "-q", "Zq8v")).toThrow("Command failed");
  expect(git(place.home, "grep", "--no-index", "-l", "risk-assessment")).not.toBe("");
});

test.each(["thanks", "<task-notification>The build ended</task-notification>", "/clear"])(
  "%j leaves no hand-off",
  async (prompt) => {
    const place = await newProject();
    const claude = talk(place);
    claude.prompt(prompt);
    claude.stop("Anything else?");
    claude.end(transcriptOf(place, [said("user", prompt), said("assistant", "Anything else?")]));
    expect(await handOffs(place.rookery)).toEqual([]);
  },
);

test("a switched-off hand-off notes nothing", async () => {
  const place = await newProject();
  await place.rookery.hooks.off({ moments: ["handoff"] });
  const claude = talk(place);
  claude.prompt("Plan the surprise party");
  claude.stop("The surprise is planned.");
  claude.end();
  expect(() => git(place.home, "grep", "--no-index", "-q", "surprise")).toThrow("Command failed");
});

test.each([
  [
    "claude",
    [
      said("user", "Mend the crate"),
      said("assistant", [{ type: "text", text: "It is mended." }]),
      said("user", "A subagent's task", { isSidechain: true }),
    ],
  ],
  [
    "codex",
    ["Mend the crate", "It is mended.", "# AGENTS.md instructions for /x"].map((text, n) => ({
      type: "response_item",
      payload: { type: "message", role: n === 1 ? "assistant" : "user", content: [{ text }] },
    })),
  ],
  [
    "gemini",
    [
      { sessionId: "s" },
      { type: "user", content: [{ text: "Mend the crate" }] },
      { type: "gemini", content: "It is mended." },
    ],
  ],
])("%s's transcript fills in what the hooks did not see", async (harness, entries) => {
  const place = await newProject();
  const saved = `\ufeff${jsonLines(entries).replaceAll("\n", "\r\n")}\r\n{"type":"user","message":{"con`;
  talk(place, { harness }).end(transcriptOf(place, saved));
  expect((await handOffs(place.rookery))[0].text).toContain(
    "Request: Mend the crate\nLast answer: It is mended.",
  );
});

test("ten rounds capture neither the brief nor recalled text", async () => {
  const place = await newProject();
  const { id } = await place.rookery.remember({ text: "The safe opens with the walnut key" });
  const recalled = place.cli(["recall", "walnut"], { cwd: place.root }).stdout;
  const printed = place.cli(["brief"], { cwd: place.root }).stdout;
  let brief = talk(place).start();
  await place.rookery.forget(id, { reason: "It moved" });

  for (let round = 0; round < 10; round++) {
    const claude = talk(place, { session: `round ${round}` });
    claude.end(
      transcriptOf(place, [
        said("user", `${brief}\nCarry on with step ${round}`),
        said("user", [{ type: "tool_result", content: recalled }]),
        said("assistant", `I found:\n${recalled}\n${printed}\nThat is all.`),
      ]),
    );
    brief = `${brief}\n${claude.start()}`;
  }
  expect((await handOffs(place.rookery)).map(({ text }) => text).toSorted()).toEqual(
    Array.from(
      { length: 10 },
      (_, n) =>
        `Hand-off on branch main.\nRequest: Carry on with step ${n}\nLast answer: I found: That is all.`,
    ),
  );
});

const NOTICE = "<task-notification>The build ended</task-notification>";

/** Each turn is a prompt, its answer, and the file that it writes, if any. Gives the hand-off's lines. */
async function converse(place, turns, options = {}) {
  const claude = talk(place, options);
  for (const [prompt, answer, file] of turns) {
    claude.prompt(prompt);
    if (file) put(place.root, { [file]: prompt });
    if (answer) claude.stop(answer, { stop_hook_active: true });
  }
  claude.end();
  return (await handOffs(place.rookery))[0]?.text.split("\n").slice(1);
}

test.each(["yes", "continue", "ok", NOTICE])(
  "%j keeps the request and updates the answer",
  async (prompt) => {
    const turns = [
      ["Round prices", "Shall I go on?"],
      [prompt, "Implemented"],
    ];
    const expected = ["Request: Round prices", "Last answer: Implemented"];
    expect(await converse(await newProject(), turns)).toEqual(expected);

    const place = await newProject();
    const entries = turns.flatMap(([asked, answer]) => [said("user", asked), said("assistant", answer)]);
    talk(place).end(transcriptOf(place, entries));
    expect((await handOffs(place.rookery))[0].text).toContain(expected.join("\n"));
  },
);

test.each([
  ["continue", ["Request: continue"]],
  ["/review", ["Request: /review"]],
  [NOTICE, []],
])("%j alone leaves a hand-off if it changed files", async (prompt, request) => {
  expect(
    await converse(await newProject(), [
      [prompt, "Mended", "a.ts"],
      ["thanks", "Welcome"],
    ]),
  ).toEqual([...request, "Last answer: Mended", "Files changed: a.ts"]);
});

test.each(["thanks, that works great", "谢谢", "push it"])(
  "%j is noted, and replaces nothing",
  async (remark) => {
    expect(
      await converse(await newProject(), [
        ["Round prices", "Implemented"],
        [remark, "Gladly"],
      ]),
    ).toEqual(["Request: Round prices", "Last answer: Implemented", `Also said: ${remark} → Gladly`]);
  },
);

test.each([
  ["is answered at length", [["Explain the tax rules", "So. ".repeat(100)]]],
  [
    "is answered with a question",
    [
      ["Explain the tax rules", "For Spain?"],
      ["yes", "So."],
    ],
  ],
  ["is interrupted", [["Explain the tax rules"], ["continue", "So."]]],
])("a short request that %s takes the earlier one's place", async (_, turns) => {
  expect(await converse(await newProject(), [["Round prices", "Implemented"], ...turns])).toEqual([
    "Request: Explain the tax rules",
    expect.stringMatching(/^Last answer: So\./),
  ]);
});

test("the files are those that changed during its own turns, interrupted ones too", async () => {
  const place = await newProject({ "before.ts": "" });
  const claude = talk(place);
  claude.prompt("What is a crate?");
  claude.stop("Twelve boxes.");
  put(place.root, { "between.ts": "" });
  claude.compact();
  expect((await handOffs(place.rookery))[0].text).not.toContain("Files changed");
  const lines = await converse(place, [
    ["Write that down", undefined, "own.ts"],
    ["Is it there?", "Yes."],
  ]);
  expect(lines.at(-1)).toBe("Files changed: own.ts");
});

test("conversations that only talked push no work out of the brief", async () => {
  const place = await newProject();
  for (const session of ["work 1", "work 2", "talk 1", "talk 2"]) {
    const file = session.startsWith("work") && session;
    await converse(place, [[`This is ${session}`, "Fine.", file]], { session });
  }
  expect((await place.rookery.brief()).text.match(/(?<=This is )\w+ \d/g)).toEqual([
    "talk 2",
    "work 2",
    "work 1",
  ]);
});

test("outside a repository, a hand-off is shown only in its own folder", () => {
  const place = newHome();
  const [taxes, poems, link] = ["taxes", "poems", "link"].map((name) => join(place.folder, name));
  for (const folder of [taxes, poems]) mkdirSync(folder);
  symlinkSync(taxes, link);
  const claude = talk(place, { cwd: link });
  claude.prompt("Sort the receipts");
  claude.end();
  expect(talk(place, { session: "two", cwd: poems }).start()).toBeUndefined();
  expect(talk(place, { session: "three", cwd: link }).start()).toContain("receipts");
  expect(place.cli(["brief"], { cwd: taxes }).stdout).toContain("receipts");
});

test("a terminal's codes are dropped, and hide no secret", async () => {
  const turns = [["Why is it \x1b[1;31mred\x1b[0m?\0", "It prints DB_PASSWORD\x1b[0m=swordfish"]];
  expect(await converse(await newProject(), turns)).toEqual([
    "Request: Why is it red?",
    "Last answer: It prints DB_PASSWORD=[masked]",
  ]);
});

test("recalled JSON is left out in any layout, and other JSON stays", async () => {
  const rookery = await newHome().human();
  const { id } = await rookery.remember({ text: 'The walnut key is "}" shaped' });
  const recalled = await rookery.recall({ query: "walnut" });
  for (const result of [recalled, recalled.hits, await rookery.list(), await rookery.get(id)]) {
    for (const json of [0, 2, "\t"].map((indent) => JSON.stringify(result, null, indent))) {
      for (const quoted of [json, json.slice(0, json.indexOf("shaped"))]) {
        const kept = withoutOwnText(`Found:\n\`\`\`json\n${quoted}\n\`\`\`\nUse {"id": 7}.`);
        expect(kept).toMatch(/^Found:[^]*Use \{"id": 7\}\.$/);
        expect(kept).not.toContain("walnut");
      }
    }
  }
});

test.each([
  "Why does <system-reminder> show up in the log?",
  "Strip `<ide_selection>` and `</ide_selection>` from it",
  "<rookery-memory> is a tag. Explain it",
])("a mention of a tag cuts nothing: %s", (text) => {
  expect(withoutOwnText(text)).toBe(text);
  expect(withoutOwnText(`${text}\n<system-reminder>\nAdded`)).toBe(text);
  expect(withoutOwnText(`${text} <system-reminder>Added</system-reminder>`)).toBe(text);
});
