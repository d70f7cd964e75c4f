import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withoutPrivate } from "../../src/core/secrets/private.js";
import { handOffs, talk } from "../harnesses/hook/talk.js";
import { sample, sampleFile } from "../import/support.js";
import { chatgptTalk, claudeLines, codexMeta, codexSaid } from "../import/talks.js";
import { holders } from "../support/machines.js";
import { jsonLines, newHome } from "../support/scratch.js";

const TAGS = [
  ["<private>", "</private>"],
  ["<PRIVATE>", "</Private>"],
  ["< private >", "< / private >"],
  ['<private reason="a > b">', "</private\n>"],
  ["<\nprivate\n  why=x>\n", "\n</private>"],
  ["&lt;private&gt;", "&lt;/private&gt;"],
  ["&amp;lt;private&amp;gt;", "&#60;&#47;private&#x3E;"],
  ["\\<private\\>", "<\\/private>"],
  ["\\u003cprivate\\u003e", "%3C%2Fprivate%3E"],
  ["＜private＞", "＜／private＞"],
  ["<pri\u200bvate>", "</private>"],
  ["<private ", "</private>"],
];

test("what is inside goes and what is outside stays, however the tags are typed and nested", () => {
  const wrapped = (inner) =>
    fc
      .tuple(fc.constantFrom(...TAGS), fc.array(inner, { maxLength: 3 }))
      .map(([[open, close], parts]) => `${open}hidden ${parts.join(" hidden ")} hidden${close}`);
  const parts = fc.array(wrapped(wrapped(wrapped(fc.constant("hidden")))), { maxLength: 3 });
  fc.assert(
    fc.property(parts, fc.nat(), (hidden, cut) => {
      const text = `open ${hidden.join(" open ")} open`;
      expect(withoutPrivate(text)).toBe(`open ${hidden.map(() => "[private]").join(" open ")} open`);
      expect(withoutPrivate(text.slice(0, cut % text.length))).not.toContain("hidden");
    }),
  );
});

test.each([
  ["a <private>b\n\nc", "a [private]"],
  ["a <private>b<private>c</private> d", "a [private]"],
  ["a <private>b<private/> c", "a [private]"],
  ["to<private>x</private> y", "to[private] y"],
  ["to<private>x y", "to[private]"],
  ["List<Private> x</private> y", "List[private] y"],
  ["<privte>b</private> c", "[private] c"],
  ["`<private>`b`</private>` c", "`[private]` c"],
  ["Use `<private>` so: <private>b</private>, then go on", "Use `<private>` so: [private], then go on"],
])("a tag without its partner fails closed: %j", (text, kept) => {
  expect(withoutPrivate(text)).toBe(kept);
});

test.each([
  "ssh -i <private key> host, or <private-key>",
  "if (a < private && b > c) cat </private/tmp/x",
  "#include <private/foo.h> <privateer> <private/>",
  "Use List<Private> in Foo.java, and always call flush()",
  "It ends with `</private>`.",
])("what only looks like the tag stays: %s", (text) => {
  expect(withoutPrivate(text)).toBe(text);
});

test("hooks keep neither a private part nor an answer's repeat of it", async () => {
  const place = newHome();
  const chat = talk(place);
  chat.prompt(
    `Write to <Pri\x1b[0mvate>Zebulon Quark${" and".repeat(3000)} Ingrid</private> about the invoice`,
  );
  chat.stop("I wrote to ZEBULON quark about the invoice. <private>Ottoline</private> is next.");
  chat.prompt("yes, go ahead");
  chat.stop("Sent to Ingrid, as asked.");
  chat.end();
  const [{ text }] = await handOffs(await place.human());
  expect(text).toContain(
    "Request: Write to [private] about the invoice\nLast answer: Sent to [private], as asked.",
  );
  for (const word of ["ebulon", "EBULON", "uark", "ngrid", "ttoline"])
    expect(holders(place.home, word)).toEqual([]);
});

test("nor does a hand-off that is read from the transcript", async () => {
  const place = newHome();
  const transcript_path = join(place.folder, "talk.jsonl");
  const lines = [
    ["user", "Write to <private>Zebulon</private> about the invoice"],
    ["assistant", "Zebulon has it now."],
  ];
  writeFileSync(transcript_path, jsonLines(claudeLines("one", lines)));
  talk(place).end({ transcript_path });
  expect((await handOffs(await place.human()))[0].text).toContain("Last answer: [private] has it now.");
  expect(holders(place.home, "ebulon")).toEqual([]);
});

const ASKED = "Send the invoice to <private>Zebulon</private> today";
const LONG = `The invoice is <private>${"filler words. ".repeat(30_000)}zebulon ${"more. ".repeat(60_000)}</private> here`;

test.each<[string, () => string]>([
  [
    "Claude Code",
    () =>
      sampleFile(
        "a.jsonl",
        jsonLines(
          claudeLines("a", [
            ["user", ASKED],
            ["assistant", "Zebulon has it."],
            ["user", LONG],
          ]),
        ),
      ),
  ],
  [
    "Codex",
    () =>
      sampleFile(
        "a.jsonl",
        jsonLines([codexMeta("a"), codexSaid("user", ASKED), codexSaid("assistant", "Zebulon has it.", 1)]),
      ),
  ],
  [
    "ChatGPT, whose title repeats it",
    () =>
      sampleFile(
        "conversations.json",
        JSON.stringify([{ ...chatgptTalk("a", [["1", "root", "user", ASKED]]), title: "Mail for Zebulon" }]),
      ),
  ],
  [
    "Markdown, over headings and in a name",
    () =>
      sample({
        "a.md":
          "---\ntitle: To <private>Zebulon</private>\n---\n# The invoice\n<private>\n\n# Zebulon\n- #zebulon [[Zebulon]]\n</private>\n\n# Later\nPaid.\n",
        "For <private>Zebulon.md": "Another invoice.\n",
      }),
  ],
  [
    "CSV, in a list and in a cell that is refused",
    () =>
      sampleFile(
        "a.csv",
        `text,tags,date\n"${ASKED}","a,<private>b,zebulon,c</private>",2026-01-01\nLate,,<private>zebulon</private>\n`,
      ),
  ],
  ["JSON Lines, in a text that is split", () => sampleFile("a.jsonl", jsonLines([{ text: LONG }]))],
])("no private part comes in from %s", async (_name, source) => {
  const place = newHome();
  const rookery = await place.human();
  const report = join(place.folder, "report.jsonl");
  const result = await rookery.import(source(), { report });
  expect((await rookery.recall({ query: "invoice" })).hits).not.toEqual([]);
  expect(JSON.stringify(result) + readFileSync(report, "utf8")).not.toContain("ebulon");
  expect(holders(place.home, "ebulon")).toEqual([]);
});

test("what a human stored with the tag stays, also through an export", async () => {
  const [one, other] = [newHome(), newHome()];
  const { id } = await (await one.human()).remember({ text: ASKED });
  const rookery = await other.human();
  await rookery.import(sampleFile("export.jsonl", one.cli(["export"]).stdout));
  expect(await rookery.get(id)).toMatchObject({ text: ASKED });
});
