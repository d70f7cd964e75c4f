import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { newHome } from "../support/scratch.js";

/** The text of every regular file under a folder, by its path from there. */
export function filesIn(root) {
  const entries = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(
    paths.toSorted().map((path) => [relative(root, path), readFileSync(path, "utf8")]),
  );
}

/** A new home with two agents. */
export async function team(options = {}) {
  const place = newHome();
  const root = join(place.home, "agents");
  const [ann, bob] = [await place.agent("ann", options), await place.agent("bob", options)];
  return {
    ...place,
    root,
    ann,
    bob,
    view: (name) => readFileSync(join(root, name), "utf8"),
    memo: (subject = "Hello", more = {}) => ann.memos.send({ to: "bob", subject, body: "Text", ...more }),
  };
}
