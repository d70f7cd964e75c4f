import { join } from "node:path";
import { expect, test } from "vitest";
import { talk } from "../harnesses/hook/talk.js";
import { connect } from "../support/mcp.js";
import { newHome, repository } from "../support/scratch.js";
import { newServer } from "../support/server.js";

const PATHS = { paths: ["src/db"], reason: "Migrating" };

async function onServer() {
  const team = await newServer();
  return team.machine(await team.tokenOf("ann"));
}

test.each([
  ["a home", newHome],
  ["a server", onServer],
])("with %s, two MCP servers without a conversation id are two workers", async (_, newPlace) => {
  const place = await newPlace();
  const cwd = repository(join(place.folder, "shop"));
  const [one, two] = [await connect(place, "gemini", { cwd }), await connect(place, "gemini", { cwd })];
  const [, id] = /\[(\w+)\]/.exec(await one.call("todo", { action: "add", title: "Ship", pool: true }));
  expect(await one.call("todo", { action: "claim", id })).not.toContain("ERROR");
  expect(await two.call("todo", { action: "claim", id })).toMatch(
    /^ERROR already_claimed.*another conversation/,
  );
  for (let times = 0; times < 2; times++) expect(await one.call("reserve", PATHS)).not.toContain("ERROR");
  expect(await two.call("reserve", PATHS)).toMatch(/^ERROR already_reserved.*another conversation/);
  expect(await two.call("todo", { action: "done", id })).toMatch(/^ERROR/);
  expect(await one.call("todo", { action: "done", id })).toContain("is done");
});

test.each([true, false])(
  "a hook renews its MCP server's claim, and does not warn of its reservation (started first: %s)",
  async (startsFirst) => {
    const place = newHome();
    const cwd = repository(join(place.folder, "shop"));
    const [own, other] = ["one", "two"].map((session) => talk(place, { cwd, session }));
    if (startsFirst) own.start();
    const { call } = await connect(place, "claude", { cwd });
    const human = await place.human({ cwd });
    const { id } = await human.todos.add({ title: "Ship", pool: true });
    await call("reserve", PATHS);
    await call("todo", { action: "claim", id, lease: "10s" });
    const { version } = await human.get(id);
    // A tenth of the lease.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    expect(own.edit("src/db/pool.ts")).toBeUndefined();
    expect((await human.get(id)).version).toBeGreaterThan(version);
    // Only a server whose conversation was known can be told from another conversation's hook.
    expect(other.edit("src/db/pool.ts")?.includes("has reserved this") ?? false).toBe(startsFirst);
  },
);
