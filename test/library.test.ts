import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { open, RookeryError } from "../src/index.js";
import { exported, finished, newHome, repository } from "./support/scratch.js";

test("importing the built library touches no file and loads no driver", async () => {
  const { program, folder } = newHome();
  const { stdout } = await finished(
    program(
      "console.log(process.report.getReport().sharedObjects.filter((file) => /photostructure/.test(file)).length)",
    ),
  );
  expect(stdout.trim()).toBe("0");
  expect(readdirSync(folder)).toEqual([]);
});

test("an event has the whole envelope", async () => {
  const { agent, folder } = newHome();
  const ann = await agent("ann", {
    cwd: repository(`${folder}/shop`),
    source: { harness: "test", session: "s1" },
  });
  const { id } = await ann.remember({ text: "x" });
  const events = await exported(ann);
  expect(events.at(-1)).toMatchObject({
    id: expect.stringMatching(/^[0-9A-Z]{26}$/),
    type: "memory.created",
    format: 2,
    workspace: "local",
    record: id,
    version: 1,
    actor: { kind: "agent", id: "ann" },
    origin: events[0].origin,
    counter: 3,
    source: { harness: "test", session: "s1", repository: "shop", branch: "main" },
  });
  expect(events.map(({ clock }) => clock)).toEqual([...new Set(events.map(({ clock }) => clock))].toSorted());
});

test.each([
  { actor: { kind: "robot", id: "r" } },
  { actor: { kind: "agent", id: "a b" } },
  { semantic: "perhaps" },
  { source: { mood: "x" } },
  { cwd: 5 },
  { hoem: "x" },
])("open(%j) is refused", async (options) => {
  const { home, folder } = newHome();
  const error = await open({ home, ...options } as never).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RookeryError);
  expect(error.code).toBe("invalid_input");
  expect(readdirSync(folder)).toEqual([]);
});
