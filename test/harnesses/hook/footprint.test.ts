import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../support/project.js";
import { newHome, repository } from "../../support/scratch.js";
import { handOffs, talk } from "./talk.js";

// `git status` does not show an empty folder, so this lists the tree itself.
test("without project memory, hooks leave no file or folder in the repository (fault 28)", async () => {
  const place = newHome();
  const root = repository(join(place.folder, "shop"));
  put(root, { "src/index.ts": "" });
  const tree = () =>
    readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => !/^\.git\b/.test(name));
  const before = tree();

  const claude = talk(place, { cwd: join(root, "src") });
  claude.start();
  claude.prompt("Fill in the index");
  for (const file of ["index.ts", "not/yet/there.ts"]) claude.edit(file);
  put(root, { "src/index.ts": "edited" });
  claude.stop();
  claude.compact();
  claude.end();
  expect(await handOffs(await place.human({ cwd: root }))).toHaveLength(1);
  expect(tree()).toEqual(before);
});
