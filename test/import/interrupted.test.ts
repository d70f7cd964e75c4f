import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ULID } from "../../src/core/ids.js";
import { importedId, startForFormerId } from "../../src/core/imported-ids.js";
import { isActorId } from "../../src/features/agents/identity.js";
import { idFrom } from "../../src/features/import/authors.js";
import { jsonLines, newHome } from "../support/scratch.js";
import { sampleFile } from "./support.js";

const ROWS = 600;
/** Long enough for several transactions, and with few words to index. */
const table = () =>
  sampleFile(
    "rows.jsonl",
    jsonLines(Array.from({ length: ROWS }, (_, n) => ({ text: `Row ${n}${" ".repeat(2500)}.` }))),
  );
const total = async (rookery) => (await rookery.count({ type: ["memory"] })).total;

test("an import that is killed keeps what came, goes on from there, and is undone as one", async () => {
  const { human, program, json } = newHome();
  const [rookery, path] = [await human(), table()];
  const killed = program(
    `const onProgress = (_, done) => done > ${ROWS / 2} && process.kill(process.pid, "SIGKILL");
     await (await open({ onProgress })).import(process.argv[1]);`,
    path,
  );
  expect(await once(killed, "exit")).toEqual([null, "SIGKILL"]);
  const came = await total(rookery);
  expect(came).toBeGreaterThan(0);
  const renamed = sampleFile("renamed.jsonl", readFileSync(path));
  expect(await rookery.import(renamed)).toMatchObject({ id: 1, imported: ROWS - came, present: came });
  expect((await rookery.imports.list()).items).toMatchObject([{ id: 1, imported: ROWS }]);
  // It has ended, so what its source gains is another import.
  appendFileSync(renamed, jsonLines([{ text: "One more" }]));
  await rookery.imports.undo((await rookery.import(renamed)).id);
  expect(await total(rookery)).toBe(ROWS);
  expect(await rookery.imports.undo()).toMatchObject({ id: 1, undone: ROWS });
  expect([await total(rookery), json(["doctor"]).exit]).toEqual([0, 0]);
  expect(await rookery.import(path)).toMatchObject({ imported: ROWS });
});

test("two imports at once store each row once, and an undo spares what was written in between", async () => {
  const { human, agent } = newHome();
  const [one, other, ada, path] = [await human(), await human(), await agent("ada"), table()];
  let isOver = false;
  const imports = Promise.all([one.import(path), other.import(path)]).finally(() => (isOver = true));
  let written = 0;
  for (;;) {
    await ada.remember({ text: `Build ${++written} is green`, key: `build ${written}` });
    await new Promise((resolve) => setTimeout(resolve, 20));
    if (isOver) break;
  }
  const results = await imports;
  expect([results[0].imported + results[1].imported, await total(one)]).toEqual([ROWS, ROWS + written]);
  for (const { id } of (await one.imports.list()).items) await one.imports.undo(id);
  expect(await total(one)).toBe(written);
});

test("any key gives a well-formed id that its former id leads to, and any name an actor's id", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.string({ unit: "binary", maxLength: 80 }), (key, name) => {
      const id = importedId("rows", key, name);
      expect([id, importedId("rows", key)]).toEqual([
        expect.stringMatching(ULID),
        expect.stringMatching(ULID),
      ]);
      expect(id.startsWith(startForFormerId(` ${name} `))).toBe(true);
      expect(importedId("beads", key, name)).not.toBe(id);
      expect(isActorId(idFrom(name))).toBe(true);
    }),
  );
});
