import { expect, test } from "vitest";
import { exported, newHome } from "../support/scratch.js";
import { newServer } from "../support/server.js";

test.each([
  ["a teammate", () => newServer().then(async (team) => [await team.human("ann"), await team.human("bob")])],
  ["another agent", async ({ agent } = newHome()) => [await agent("ada"), await agent("bea")]],
])("%s gets nothing of what a record said before it was shared", async (_, pair) => {
  const [owner, reader] = await pair();
  const { id } = await owner.remember({
    text: "Bob is unbearable",
    rationale: "unbearable",
    visibility: "private",
  });
  await owner.revise(id, { text: "Reviews take two days", rationale: "Measured", expectVersion: 1 });
  await owner.revise(id, { visibility: "workspace", expectVersion: 2 });
  await owner.revise(id, { text: "Reviews take three days", expectVersion: 3 });

  const told = [
    await reader.history(id),
    await exported(reader),
    await reader.changes(),
    await reader.get(id),
  ];
  expect(JSON.stringify(told)).not.toContain("unbearable");
  for (const call of [
    () => reader.get(id, { version: 1 }),
    () => reader.revert(id, { version: 1, expectVersion: 4 }),
  ])
    await expect(call()).rejects.toMatchObject({ code: "forbidden" });
  expect((await reader.get(id, { version: 3 })).text).toBe("Reviews take two days");
  expect((await owner.get(id, { version: 1 })).text).toBe("Bob is unbearable");
});
