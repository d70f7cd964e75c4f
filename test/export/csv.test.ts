import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { guardCell, unguardCell } from "../../src/features/import/formats/cells.js";
import { newHome } from "../support/scratch.js";
import { csvOf } from "./support.js";

const rowsOf = async (rookery) =>
  parse<Record<string, string>>(await csvOf(rookery), { bom: true, columns: true });

test("a row for each record that the caller may read, with quotes and line breaks kept", async () => {
  const { human, agent } = newHome();
  const [me, codex] = [await human(), await agent("codex")];
  expect(await csvOf(me)).toMatch(/^\ufeff"id","type",[^\n]*\r\n$/);
  const text = 'She said "no", twice;\nthen\r\nleft — 終わり';
  const said = await me.remember({ text, title: "=SUM(A1)", tags: ["@home", "b"], key: "007" });
  const hidden = await me.remember({ text: "Only mine", private: true });
  await me.link([said.id, hidden.id]);
  await me.forget((await me.remember({ text: "Forgotten" })).id);
  await me.todos.add({ title: "Call", description: "+49 30 1234", to: "codex" });

  expect(await rowsOf(codex)).toMatchObject([
    { type: "todo", status: "assigned", title: "Call", text: "'+49 30 1234", to: "agent:codex" },
    {
      id: said.id,
      text,
      title: "'=SUM(A1)",
      tags: "'@home, b",
      key: "'007",
      author: "human:user",
      links: "",
    },
  ]);
  expect((await rowsOf(me)).map(({ links }) => links)).toEqual(["", said.id, hidden.id]);
});

test("what a spreadsheet would run or convert is guarded, and other text is not", () => {
  const risky = ["=1+1", " =1", "+x", "- item", "@a", "\tx", "＝1", "007", "1E5", "1/2", "50%", "(12)", "$5"];
  const dates = ["2026-03-01", "MARCH1", "SEPT2", "1 Mar", "9:30 pm", "TRUE", "#N/A", "12345678901234567890"];
  expect([...risky, ...dates].filter((text) => guardCell(text) !== `'${text}`)).toEqual([]);
  const plain = ["", "Port 6432", "'Tis so", "March", "#infra-team", "2026-03-01T10:00:00.000Z", "3 apples"];
  expect(plain.map(guardCell)).toEqual(plain);
});

test("the guard comes off any text again", () => {
  const text = fc.string({ unit: fc.constantFrom("'", "=", "-", " ", "1", "e", "a", "\t", "true") });
  fc.assert(
    fc.property(text, (value) => {
      expect(unguardCell(guardCell(value))).toBe(value);
      expect(guardCell(value)).not.toMatch(/^\s*[=-]/);
    }),
    { numRuns: 1000 },
  );
});
