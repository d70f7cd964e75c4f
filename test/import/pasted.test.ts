import { stringify } from "csv-stringify/sync";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { blocksIn } from "../../src/features/import/formats/pasted/blocks.js";
import { exported, jsonLines, newHome } from "../support/scratch.js";
import { sample, sampleFile } from "./support.js";

const TEXTS = ["Tea at four", "Port is 6432"];
const CSV = "text,tags\nTea at four,food\nPort is 6432,infra\n";
const ROWS = TEXTS.map((text) => ({ text }));
const fenced = (language, text, mark = "```") => `${mark}${language}\n${text}${mark}\n`;
const chat = (...parts) =>
  `Sure! Columns: id, text, tags. It fits a 5" card:\n\n${parts.join("\nAnd then:\n\n")}\nLet me know, if you need more.\n`;

async function imported(path, options = {}) {
  const rookery = await newHome().human();
  const { format } = await rookery.import(path, options);
  const created = (await exported(rookery)).filter(({ type }) => type === "memory.created");
  return [format, ...created.map(({ payload }) => payload.content.text)];
}

test.each([
  ["a.csv", "alone in a fence", fenced("csv", CSV)],
  [
    "a.csv",
    "with words around it, a BOM and CRLF",
    `\ufeff${chat(fenced("CSV", CSV))}`.replaceAll("\n", "\r\n"),
  ],
  ["a.csv", "of one column, with tildes", chat(fenced("", `text\n${TEXTS.join("\n")}\n`, "~~~"))],
  ["a.csv", "with only the closing fence", `${CSV}\`\`\`\n`],
  ["a.csv", "with no closing fence", `Here:\n\`\`\`csv\n${CSV}`],
  [
    "a.csv",
    "beside a command",
    chat(fenced("csv", CSV), fenced("sh", "rookery import a.csv\n"), fenced("", "ls\n")),
  ],
  [
    "a.csv",
    "continued in a second fence",
    chat(fenced("csv", "text,tags\nTea at four,food\n"), fenced("csv", "Port is 6432,infra\n")),
  ],
  [
    "a.txt",
    "as two tables",
    chat(fenced("tsv", "text\ttags\nTea at four\tfood\n"), fenced("json", `${JSON.stringify([ROWS[1]])}\n`)),
  ],
  ["a.txt", "indented in a list", `1. Save this:\n${fenced("csv", CSV).replace(/^(?=.)/gm, "   ")}`],
  [
    "a.txt",
    "as a Markdown table",
    chat("| text | tags |\n| :-- | --- |\n| Tea at four | food |\n| Port is 6432 | infra |\n"),
  ],
  ["a.md", "saved as Markdown", chat(fenced("csv", CSV))],
  ["a.json", "as an array", chat(fenced("json", `${JSON.stringify(ROWS, null, 2)}\n`))],
  ["a.jsonl", "as lines", chat(fenced("jsonl", jsonLines(ROWS)))],
])("%s %s gives its rows and nothing else", async (name, _, text) => {
  expect(await imported(sampleFile(name, text))).toEqual(["rows", ...TEXTS]);
});

test("so does a table in a folder, one with another text column, and another tool's JSON", async () => {
  const folder = sample({ "a.csv": chat(fenced("csv", CSV)), "b.csv": "text\nThird\n" });
  expect(await imported(folder)).toEqual(["rows", ...TEXTS, "Third"]);
  const diary = sampleFile("a.md", `# Diary\n${fenced("", "Eintrag\nRegen\n")}`);
  expect(await imported(diary, { textColumn: "Eintrag" })).toEqual(["rows", "Regen"]);
  const graph = { entities: [{ name: "Vault", entityType: "place", observations: ["Cold"] }], relations: [] };
  const answer = sampleFile("graph.json", chat(fenced("json", `${JSON.stringify(graph, null, 2)}\n`)));
  expect(await imported(answer)).toEqual(["server-memory", "Vault: Cold"]);
});

test("a note that quotes a table stays a note, and a cell that quotes a fence stays whole", async () => {
  const note = `# Formats\n\nOur import looks like this:\n\n${fenced("csv", CSV)}`;
  expect(await imported(sampleFile("a.md", note))).toEqual([
    "markdown",
    expect.stringContaining("looks like this"),
  ]);
  const cell = `Run:\n${fenced("csv", CSV)}done`;
  const table = stringify([["text"], [cell], ["Next"]]);
  for (const text of [table, chat(fenced("csv", table))])
    expect(await imported(sampleFile("a.csv", text))).toEqual(["rows", cell, "Next"]);
});

test("whatever its cells hold, a table has no fence of its own and comes out of one unchanged", () => {
  const cell = fc
    .array(fc.constantFrom("a", '"', ",", " ", "\n", "\n```\n", "\n```csv\n"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell)), (rows) => {
      const table = stringify([["text", "tags"], ...rows], { quoted: true });
      expect(blocksIn(table).blocks).toEqual([]);
      expect(blocksIn(chat(fenced("csv", table))).blocks).toEqual([
        { language: "csv", text: table.slice(0, -1) },
      ]);
    }),
  );
});
