import { join } from "node:path";
import { expect, test } from "vitest";
import { newHome, repository, texts } from "../support/scratch.js";

async function inProject() {
  const place = newHome();
  const rookery = await place.human({ cwd: repository(join(place.folder, "shop")) });
  const visibilityOf = async ({ id }) => (await rookery.get(id))["visibility"];
  return { rookery, visibilityOf };
}

test("a pin or a preference is personal, in its project, unless an audience is named", async () => {
  const { rookery, visibilityOf } = await inProject();
  for (const [index, said] of [{ pin: true }, { kind: "preference" as const }].entries()) {
    expect(await rookery.remember({ text: `German ${index}`, ...said })).toMatchObject({
      visibility: "personal",
      project: "shop",
    });
    const named = await rookery.remember({ text: `Tabs ${index}`, ...said, visibility: "workspace" });
    expect(named.visibility).toBe("workspace");
    const [entry] = await rookery.rememberMany([{ text: `Short ${index}`, ...said }]);
    expect(await visibilityOf(entry)).toBe("personal");
  }
  expect((await rookery.remember({ text: "The port is 1" })).visibility).toBe("workspace");
});

test("pinning later makes personal what the team had only by default", async () => {
  const { rookery, visibilityOf } = await inProject();
  const revised = await rookery.remember({ text: "Answer in German" });
  expect((await rookery.revise(revised.id, { pin: true, expectVersion: 1 })).warnings).toHaveLength(1);
  const repeated = await rookery.remember({ text: "Be brief" });
  expect((await rookery.remember({ text: "Be brief", pin: true })).id).toBe(repeated.id);
  expect((await rookery.remember({ text: "Be brief" })).id).toBe(repeated.id);
  const old = await rookery.remember({ text: "Use spaces" });
  const replacement = await rookery.remember({ text: "Use tabs", pin: true, supersedes: old.id });
  for (const one of [revised, repeated, replacement]) expect(await visibilityOf(one)).toBe("personal");

  const named = await rookery.remember({ text: "Never push to main", visibility: "workspace" });
  await rookery.revise(named.id, { pin: true, expectVersion: 1 });
  expect(await visibilityOf(named)).toBe("workspace");
});

test("one person's values of a key replace each other, pinned or not", async () => {
  const steps = [{}, { pin: true }, { pin: false }, { kind: "preference" as const }];
  const { rookery } = await inProject();
  for (const [a, first] of steps.entries())
    for (const [b, second] of steps.entries())
      for (const [c, third] of steps.entries()) {
        const key = `port${a}x${b}x${c}`;
        for (const [value, said] of [first, second, third].entries())
          await rookery.remember({ text: `${key} is ${value}`, key, ...said });
        const { items } = await rookery.list({ limit: 3 });
        expect(items.map(({ text }) => text).filter((text) => text!.startsWith(key))).toEqual([
          `${key} is 2`,
        ]);
      }
});

test("pinning a key's value does not revive the one before, and an older pin goes into the history", async () => {
  const { rookery } = await inProject();
  await rookery.remember({ text: "The port is 1", key: "port" });
  const { id } = await rookery.remember({ text: "The port is 2", key: "port" });
  await rookery.revise(id, { pin: true, expectVersion: 1 });
  expect(await texts(rookery, "port")).toEqual(["The port is 2"]);

  await rookery.remember({ text: "The engine is Postgres", key: "engine" });
  await rookery.remember({ text: "The engine is MySQL", key: "engine", pin: true, at: "2020-01-01" });
  expect(await texts(rookery, "engine")).toEqual(["The engine is Postgres"]);
});

test("the next value of a team's pin is the team's pin", async () => {
  const { rookery } = await inProject();
  await rookery.remember({ text: "Deploy on Monday", key: "day", pin: true, visibility: "workspace" });
  const { id } = await rookery.remember({ text: "Deploy on Friday", key: "day" });
  expect(await rookery.get(id)).toMatchObject({ pin: true, visibility: "workspace" });
});
