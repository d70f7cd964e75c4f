import { join } from "node:path";
import { put } from "../support/project.js";
import { newHome } from "../support/scratch.js";

export { failureOf } from "../keeps/world.js";

export const BUILT_INS = ["conductor", "domain-researcher", "memory-keeper"];
export const SECTIONS =
  "## Context\nA shop.\n\n## Mission\nServe.\n\n## Instructions\nAsk.\n\n## Guidelines\nBe brief.\n";

export function page(name, { description = "Does things", triggers = "things", more = "" } = {}) {
  return `---\nname: ${name}\nemoji: 🦉\ndescription: ${description}\ntriggers: ${triggers}\n---\n\n${SECTIONS}${more}`;
}

export const CAST = {
  "data-steward.md": page("Data Steward", {
    description: "Guards the schema",
    triggers: "schema, retention",
  }),
  "data-analyst.md": page("Data Analyst", {
    description: "Explains the numbers",
    triggers: "churn, dashboard",
  }),
};

/** A new home with these files among its personas. */
export async function homeWith(files: object = CAST) {
  const place = newHome();
  const owner = await place.human();
  const shelf = join(place.home, "personas");
  await owner.personas.list();
  put(shelf, files);
  return { ...place, owner, shelf };
}

export const idsOf = (items) => items.map(({ id }) => id);
export const textsOf = (items) => items.map(({ text }) => text);
