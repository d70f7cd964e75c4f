import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { newHome, repository } from "./scratch.js";

export function put(root, files) {
  for (const [name, text] of Object.entries<string | Buffer>(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

/** A new home, and a repository with project memory on. */
export async function newProject(files = {}) {
  const place = newHome();
  const root = repository(join(place.folder, "shop"), "Start the shop");
  put(root, files);
  const rookery = await place.human({ cwd: root });
  const { folder: pages } = await rookery.project.on();
  return {
    ...place,
    root,
    pages,
    rookery,
    read: (name) => readFileSync(join(pages, name), "utf8"),
    write: (name, text) => put(pages, { [name]: text }),
  };
}
