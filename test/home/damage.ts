import { closeSync, openSync, readdirSync, readFileSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { exported, newHome } from "../support/scratch.js";

export const PAGE = 4096;

/** A closed home whose log has interior, leaf and overflow pages. */
export async function filledHome(count = 300) {
  const place = newHome();
  const rookery = await place.human();
  await rookery.rememberMany(
    Array.from({ length: count }, (_, n) => ({
      text: `fact ${n} ${n === 100 ? "long ".repeat(3000) : "about herons"}`,
    })),
  );
  const events = await exported(rookery);
  await rookery.close();
  return { ...place, events, file: join(place.home, "rookery.db") };
}

/** Through `exec` alone, which leaves no statement to keep the file open. */
export function pagesOf(file, table, type) {
  const db = new DatabaseSync(file);
  const pages = [];
  db.function("found", (page) => pages.push(page));
  db.exec(`SELECT found(pageno) FROM dbstat WHERE name = '${table}' AND pagetype = '${type}'`);
  db.close();
  return pages;
}

export function overwrite(file, page, bytes = Buffer.alloc(PAGE)) {
  const handle = openSync(file, "r+");
  writeSync(handle, bytes, 0, bytes.length, (page - 1) * PAGE);
  closeSync(handle);
}

export function filesWith(folder, text) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile() && readFileSync(path).includes(text));
}

/** What an export gives, and the error that ends it. */
export async function exportedAnyway(rookery) {
  const events = [];
  try {
    for await (const event of rookery.export()) events.push(event);
    return { events };
  } catch (error) {
    return { events, error };
  }
}
