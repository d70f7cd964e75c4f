import { readFileSync } from "node:fs";
import { join } from "node:path";
import { split } from "shlex";
import { expect, test } from "vitest";
import { newHome, repository } from "../support/scratch.js";

test("the manual's example of three agents runs as it says", () => {
  const { folder, json } = newHome();
  const cwd = repository(join(folder, "shop"));
  const [, example] = /```sh\n(.*?)```/s.exec(readFileSync("docs/teamwork.md", "utf8"));
  const ids = {};
  for (const [, line, remark = ""] of example.matchAll(/^rookery (.+?)(?: +# (.+))?$/gm)) {
    const { exit, id, error } = json(
      split(line).map((word) => ids[word] ?? word),
      { cwd },
    );
    expect({ line, exit, error }).toMatchObject({ line, exit: remark === "exit 4" ? 4 : 0 });
    ids[remark] = id;
  }
  const get = (name) => json(["get", ids[name]]);
  expect(get("SCHEMA")).toMatchObject({ status: "done", doneBy: { id: "codex" } });
  expect(get("REVIEW")).toMatchObject({ status: "done", memories: [{ id: ids["WHY"] }] });
  expect(get("CART")).toMatchObject({ status: "open", claimedBy: { id: "claude" } });
});
