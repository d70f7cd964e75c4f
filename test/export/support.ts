import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";

/** As any other program would read them. */
export function notesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".md"),
  );
  return paths.toSorted().map((path) => {
    const [, yaml, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(readFileSync(join(folder, path), "utf8"));
    return { path, properties: parse(yaml), body: body.trim() };
  });
}

export async function csvOf(rookery) {
  let text = "";
  for await (const piece of rookery.exportCsv()) text += piece;
  return text;
}
