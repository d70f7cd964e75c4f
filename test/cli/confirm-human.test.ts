import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newHome } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { HAS_TERMINAL, onTerminal } from "../support/terminal.js";

const IN_HARNESS = { CLAUDECODE: "1" };
const REFUSED = { exit: 5, error: { code: "forbidden", message: expect.stringContaining("on a terminal") } };

test("in a harness's shell, --human and --yes neither grant nor destroy", async () => {
  const { json, env, home, folder } = newHome();
  const there = (...args) => json([...args, "--human"], { env: { ...env, ...IN_HARNESS }, timeout: 20_000 });
  const { id } = there("remember", "Tea is at four");
  expect(there("backup", "copy.db").exit).toBe(0);

  for (const args of [
    ["purge", id, "--yes"],
    ["restore", "copy.db"],
    ["token", "create"],
    ["member", "add", "eve"],
    ["backend", "use", "remote", "--url", "http://127.0.0.1:9", "--workspace", "acme"],
    ["keep", "init", "--remote", join(folder, "remote.git")],
    ["ui", "--no-open", "--port", "0"],
  ])
    expect([args, there(...args)]).toMatchObject([args, REFUSED]);
  expect(json(["token", "create"], { env: { ...env, ...IN_HARNESS } })).toMatchObject(REFUSED);
  expect(
    ["server", "backend.json", "keeps/keeps.json"].filter((name) => existsSync(join(home, name))),
  ).toEqual([]);
  expect(json(["get", id]).text).toBe("Tea is at four");

  expect(json(["purge", id, "--yes", "--human"])).toMatchObject({ exit: 0, status: "purged" });
});

test.skipIf(!HAS_TERMINAL)("a yes on the terminal confirms it, and is asked for once", async () => {
  const { json, env, folder } = newHome();
  const purge = async (answer, ...flags) => {
    const { id } = json(["remember", `Tea, asked with ${JSON.stringify([answer, flags])}`]);
    const where = { env: { ...env, ...IN_HARNESS }, cwd: folder };
    const { status, stdout } = await onTerminal(["purge", id, "--human", ...flags], answer, where);
    return [status, stdout.split("Go ahead?").length - 1, json(["get", id]).status];
  };
  expect(await purge("n\n", "--yes")).toEqual([5, 1, "current"]);
  expect(await purge("", "--yes")).toEqual([5, 1, "current"]);
  expect(await purge("y\n", "--yes")).toEqual([0, 1, "purged"]);
  expect(await purge("y\n")).toEqual([0, 1, "purged"]);
});

test("the same holds where the home uses a server", async () => {
  const team = await newServer();
  const { json } = await team.machine(await team.tokenOf("ann"));
  const { id } = await json(["remember", "Tea is at four"]);
  expect(await json(["purge", id, "--yes", "--human"], { env: IN_HARNESS })).toMatchObject(REFUSED);
  expect(await json(["token", "create", "--human"], { env: IN_HARNESS })).toMatchObject(REFUSED);
  expect(await json(["purge", id, "--yes"])).toMatchObject({ exit: 0, status: "purged" });
});
