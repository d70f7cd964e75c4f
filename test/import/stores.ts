import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect } from "vitest";
import { exported, newHome } from "../support/scratch.js";
import { sample } from "./support.js";

/** A database with a table for each list of rows. Lists and objects in a row are stored as JSON. */
export function database(folder, name, tables, userVersion = 0) {
  const path = join(sample({ [name]: "" }, folder), name);
  const db = new DatabaseSync(path);
  db.exec(`PRAGMA user_version = ${userVersion}; BEGIN`);
  for (const [table, rows] of Object.entries<object[]>(tables)) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    db.exec(`CREATE TABLE ${table} (${columns.join(", ")})`);
    const insert = db.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => "?").join(", ")})`);
    const stored = (value = null) => (value && typeof value === "object" ? JSON.stringify(value) : value);
    for (const row of rows) insert.run(...columns.map((column) => stored(row[column])));
  }
  db.exec("COMMIT");
  db.close();
  return path;
}

/** A new home with the source in it. The format must be told by content, and a second run must add nothing. */
export async function imported(format, path, options = {}) {
  const made = newHome();
  const rookery = await made.human(options);
  const result = await rookery.import(path);
  expect(result.format).toBe(format);
  const events = await exported(rookery);
  expect(await rookery.import(path)).toMatchObject({ imported: 0 });
  expect(await exported(rookery)).toEqual(events);
  return { ...made, rookery, result, log: JSON.stringify(events) };
}

export async function linkedTexts(rookery, id) {
  return (await rookery.links(id)).items.map(({ text }) => text);
}
