import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newHome, repository, texts } from "../support/scratch.js";
import { newMachine, newServer } from "../support/server.js";
import { SECRET, stagedIn } from "./move-support.js";

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
    const path = join(folder, name);
    return [name, statSync(path).isFile() && hash("sha256", readFileSync(path))];
  });
}

test("the preview names what is in the way, and its snapshot moves exactly that, with the home unchanged", async () => {
  const [team, shop] = [await newServer(), newHome()];
  const [home, cwd] = [shop.home, repository(join(shop.folder, "shop"))];
  const { cli, json, folder } = newMachine({ ROOKERY_HOME: home, ROOKERY_TOKEN: await team.tokenOf("ann") });
  const server = ["--url", team.url, "--workspace", team.workspace];
  const move = ["backend", "move-in", ...server];
  // Only commands open the home, so that no connection of this process keeps its write-ahead log.
  const remember = (...args) => json(["remember", ...args], { cwd });
  for (const agent of ["claude", "codex"]) await json(["agent", "create", agent]);
  await remember("The oven runs hot", "--as", "claude");
  await remember("The oven may be cursed", "--private", "--as", "codex");
  await remember("My own oven is cold", "--global");
  const [leak, broken] = [await remember(`Deploy with ${SECRET}`), await remember("Soon damaged")];
  shop.sql(`UPDATE events SET time = 'noon' WHERE record = '${broken.id}'`);

  const blocked = await cli([...move, "--yes"], { cwd });
  expect(blocked.status).toBe(6);
  expect(blocked.stdout).toMatch(
    new RegExp(`In memory \\w+, version 1 \\(finding \\w{8}\\): --without ${leak.id}`),
  );
  expect(blocked.stdout).toMatch(
    new RegExp(`since it has a malformed event: "time".*--without ${broken.id}`),
  );
  expect(blocked.stdout).toMatch(/Moves: shop\n[^]*3 memories[^]*1 private\n.*claude becomes claude@ann/);
  expect(blocked.stdout + blocked.stderr).not.toContain(SECRET);

  const { secrets } = await json([...move, "--dry-run"], { cwd });
  move.push("--allow", secrets[0].code, "--without", broken.id.slice(-10));
  const { error } = await json(move, { cwd });
  expect(error).toMatchObject({ code: "unconfirmed", counts: { memory: 3 }, refused: [], secrets: [] });
  expect((await json([...move, "--yes", "--as", "claude"], { cwd })).error.code).toBe("forbidden");
  expect(await stagedIn(team, undefined)).toEqual([]);

  expect((await remember("The oven was mended later")).exit).toBe(0);
  const before = filesIn(home);
  const done = await json([...move, "--snapshot", error.snapshot, "--yes"], { cwd });
  expect(done).toMatchObject({ exit: 0, moved: { events: error.events } });
  expect(filesIn(home)).toEqual(before);
  expect((await texts(await team.human("ann", { cwd }), "oven")).toSorted()).toEqual([
    "The oven may be cursed",
    "The oven runs hot",
  ]);

  const remote = await team.machine(await team.tokenOf("bob"));
  const out = join(folder, "out");
  expect((await remote.cli(["backend", "move-out", out])).stdout).toMatch(/^Added 3 events/);
  expect((await json(["doctor", "--home", out])).ok).toBe(true);
  expect((await remote.json(["backend", "move-in", "--global"])).error.code).toBe("not_found");
  expect(existsSync(join(remote.home, "rookery.db"))).toBe(false);
});
