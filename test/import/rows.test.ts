import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringifyCsv } from "../../src/features/export/libraries.js";
import { dateOf } from "../../src/features/import/formats/tables/dates.js";
import { rows } from "../../src/features/import/formats/tables/rows.js";
import { jsonLines, newHome, texts as textsFor } from "../support/scratch.js";
import { entriesOf, sample, sampleFile, withSource } from "./support.js";

const read = (content, options = {}, name = "notes.csv") =>
  entriesOf(rows, sampleFile(name, content), options);
const textsOf = (entries) => entries.filter(({ type }) => type === "memory").map(({ fields }) => fields.text);
const told = (entries) =>
  entries.flatMap(({ type, fields, at, key }) => (type === "memory" ? { fields, at, key } : []));

const ROWS = [
  { text: "Staging listens on 6432, not 5432", tags: "db", date: "2027-03-14" },
  { text: 'Say "ferry"; never "boat"', tags: "style", date: "2027-03-04" },
];

test.each([
  ["a.jsonl", jsonLines(ROWS)],
  ["a.json", `\ufeff${JSON.stringify(ROWS, null, 2)}\n`],
  [
    "a.txt",
    'tags,text,date\ndb,"Staging listens on 6432, not 5432",3/14/27\nstyle,Say "ferry"; never "boat",3/4/27',
  ],
  [
    "a.tsv",
    'Text\tTags\tDate\rStaging listens on 6432, not 5432\tdb\t14-Mar-27\rSay "ferry"; never "boat"\tstyle\t4 March 2027\r',
  ],
  [
    "a.csv",
    '\ufeffsep=;\r\nNotes;;\r\n;;\r\n CONTENT ;Labels;Created At;\r\nStaging listens on 6432, not 5432;db;14.03.2027;\r\n\r\n"Say ""ferry""; never ""boat""";style;04.03.2027\r\n;;;\r\n',
  ],
])("%s gives the same memories and keys as a clean CSV", async (name, content) => {
  const clean = await read(stringifyCsv(ROWS, { header: true }));
  expect(clean).toMatchObject(
    ROWS.map(({ text, tags, date }) => ({ fields: { text, tags: [tags] }, at: date })),
  );
  expect(told(await read(content, {}, name))).toEqual(told(clean));
});

test("any texts survive any delimiter and line ending", async () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'ab ,;\t"\n|é語'.split("")) })
    .map((middle) => `x${middle}y`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(text, { minLength: 1, maxLength: 5 }),
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom("unix" as const, "windows" as const),
      async (texts, delimiter, record_delimiter) => {
        const table = texts.map((one) => ({ tags: "", text: one, kind: "note" }));
        const csv = stringifyCsv(table, { header: true, delimiter, record_delimiter, quoted_match: /\n/ });
        expect(textsOf(await read(csv))).toEqual(texts);
      },
    ),
    { numRuns: 40 },
  );
});

test("one column needs no quotes, and a list of texts needs no columns", async () => {
  expect(textsOf(await read('text\nOne, two; three\n"Four, five"\n'))).toEqual([
    "One, two; three",
    "Four, five",
  ]);
  expect(textsOf(await read('["One", "Two"]', {}, "a.json"))).toEqual(["One", "Two"]);
});

test("columns fill the fields that they name, and the others go under the text", async () => {
  const row = { id: 7, memory: "Use pnpm", Kind: "Decision", type: "tooling", tags: "a; b", author: "Codex" };
  const odd = { memory: "Odd", kind: "idea", date: "soon", author: "Ana Ruiz", visibility: "confidential" };
  const embedding = Array.from({ length: 384 }, () => 0.5);
  const lines = jsonLines([
    { ...row, project: "shop", status: "Forgotten", seen: { times: 2 }, embedding },
    odd,
  ]);
  expect(await read(lines, {}, "a.jsonl")).toMatchObject([
    {
      formerId: "7",
      author: { kind: "agent", id: "codex" },
      project: { name: "shop" },
      steps: [{ type: "forgotten" }],
      fields: { text: 'Use pnpm\n\ntype: tooling\nseen: {"times":2}', kind: "decision", tags: ["a", "b"] },
    },
    { type: "ignored", place: "a.jsonl, line 1" },
    {
      visibility: "private",
      fields: { text: "Odd\n\nkind: idea\ndate: soon\nauthor: Ana Ruiz\nvisibility: confidential" },
    },
  ]);
});

test("with no text column the error lists the columns, and one can be named", async () => {
  const csv = "Datum;Eintrag\n2027-03-04;note\n";
  await expect(read(csv)).rejects.toThrow('has no text column. Its columns are "Datum", "Eintrag"');
  await expect(read(csv, { textColumn: "Inhalt" })).rejects.toThrow('has no column "Inhalt"');
  expect(textsOf(await read(csv, { textColumn: "eintrag" }))).toEqual(["note\n\nDatum: 2027-03-04"]);
});

test("an ambiguous date is settled by the table or the option, or else refused", async () => {
  const csv = "text,date\nOne,03/04/2027\n";
  const first = async (content, options?) => (await read(content, options))[0].at;
  await expect(first(csv)).rejects.toThrow('ambiguous date: "03/04/2027" (notes.csv, row 2)');
  await expect(first(`${csv}Two,13/04/2027\nThree,04/13/2027`)).rejects.toThrow("ambiguous");
  expect(await first(csv, { dates: "day-first" })).toBe("2027-04-03");
  expect(await first(csv, { dates: "month-first" })).toBe("2027-03-04");
  expect(await first(`${csv}Two,13/04/2027`)).toBe("2027-04-03");
  expect(await first("text,date\nOne,04/04/2027")).toBe("2027-04-04");
});

test("dates are read in the spellings that people and programs use", async () => {
  const spellings = {
    "2027-03-14": ["2027/3/14", "2027年3月14日", "20270314", "March 14, 2027", "14. March 2027", "46460"],
    "2027-03-14T14:30:00.000Z": [
      "2027-03-14 14:30",
      "2027-03-14 15:30:00+01",
      "3/14/2027, 2:30:00\u202fPM",
      "14.03.27 14:30",
      "Sun, 14 Mar 2027 09:30:00 -0500",
      "2027-03-14 14:30:00 UTC",
      1_805_034_600,
      "1805034600000",
      "46460,6041667",
    ],
  };
  for (const [iso, values] of Object.entries(spellings))
    for (const value of values) expect([value, await dateOf(value, undefined)]).toEqual([value, iso]);
  for (const value of ["yesterday", "14 March", "31/02/2027", "13/13/2027", "12", true])
    expect([value, await dateOf(value, "day-first")]).toEqual([value, undefined]);
});

test("a bad row is named and stops nothing, and a broken table is refused whole", async () => {
  expect(await read("text,tags\nOne, two,db\n,db\nThree\n")).toMatchObject([
    { type: "unreadable", place: "notes.csv, row 2", problem: expect.stringContaining("more cells") },
    { type: "unreadable", place: "notes.csv, row 3", problem: "It has no text." },
    { fields: { text: "Three" } },
  ]);
  expect(await read('// Notes\n{"text":"One"}\n', {}, "a.jsonl")).toMatchObject([
    { type: "unreadable" },
    { type: "memory" },
  ]);
  await expect(read('text,tags\nOne,a\n"Two,b\nThree,c\n')).rejects.toThrow("is not CSV from row 3");
  await expect(read('[{"text":"One"},{"text":', {}, "a.json")).rejects.toThrow("breaks off at item 2");
  await expect(read(Buffer.from("text\ncafé", "latin1"))).rejects.toThrow("is not UTF-8");
});

test("a text over the limit is split, and only its first piece has the key", async () => {
  const paragraphs = ["a", "b"].map((letter) => letter.repeat(200_000));
  const entries = await read(jsonLines([{ text: paragraphs.join("\n\n"), key: "long" }]), {}, "a.jsonl");
  expect(entries.map(({ fields }) => [fields.text, fields.key])).toEqual([
    [paragraphs[0], "long"],
    [paragraphs[1], undefined],
  ]);
});

test("it takes a folder of tables, and neither prose nor a JSON document", async () => {
  const folder = sample({ "a.csv": "text\nOne", "b.csv": "name\nTwo" });
  expect(await entriesOf(rows, folder)).toMatchObject([
    { type: "memory" },
    { type: "unreadable", place: "b.csv" },
  ]);
  for (const content of ["Notes\n\nCall the harbour, then leave.", '{\n  "text": "One"\n}'])
    expect(await withSource(sampleFile("a.txt", content), rows.recognises)).toBe(false);
});

test("an agent imports a table as its own, once, and what is private stays so", async () => {
  const home = newHome();
  const [codex, claude] = [await home.agent("codex"), await home.agent("claude")];
  const csv =
    "ID;Text;Date;Private\nn-1;Staging listens on 6432;14.03.2026;\nn-2;Staging has a back door;;yes\n";
  expect(await codex.import(sampleFile("a.csv", csv))).toMatchObject({ format: "rows", imported: 2 });
  expect(await codex.import(sampleFile("b.csv", `${csv}n-3;Tea at four;;`))).toMatchObject({
    imported: 1,
    present: 2,
  });
  expect(await claude.get("n-1")).toMatchObject({ author: { id: "codex" }, at: "2026-03-14T00:00:00.000Z" });
  expect(await textsFor(claude, "staging")).toEqual(["Staging listens on 6432"]);
});
