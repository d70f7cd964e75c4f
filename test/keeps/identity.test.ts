import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { talk } from "../harnesses/hook/talk.js";
import { machine } from "../harnesses/setup/machine.js";
import { put } from "../support/project.js";
import { newKeep, newRemote, script } from "./world.js";

test("identity files load whole and in the configured order, as far as the budget goes, and the rest are named", async () => {
  const keep = await newKeep({
    "IDENTITY.md": "I am Scout.",
    "SOUL.md": `${"Be curious. ".repeat(250)}The end.`,
    "MEMORY.md": "## Todos\nThe harbour froze.",
    "GROWTH.md": "Not identity.",
  });
  const brief = async (budget) => (await keep.scout.brief({ budget })).text;
  const whole = await brief(2000);
  expect(whole).toMatch(/I am Scout.*The end.*harbour froze/s);
  expect(whole).not.toMatch(/Not identity|no room|^## Todos/m);
  const small = await brief(400);
  expect(small).toMatch(/no room: SOUL.md, MEMORY.md.*I am Scout/s);
  expect(small).not.toMatch(/curious|harbour/);

  keep.configure({ identity: { "MEMORY.md": 100, "IDENTITY.md": 100 } });
  expect(await brief(400)).toMatch(/harbour froze.*I am Scout/s);
  await keep.owner.agents.create("herald");
  for (const other of [keep.owner, await keep.agent("herald")])
    expect((await other.brief()).text).not.toContain("I am Scout");
});

test("at any budget each file is loaded or named, and the brief stays within it", async () => {
  const files = ["IDENTITY.md", "SOUL.md", "USER.md", "AGENTS.md", "MEMORY.md"];
  const keep = await newKeep(
    Object.fromEntries(files.map((file, n) => [file, `${"é word\n".repeat(30)}end ${n}`])),
  );
  await keep.scout.rememberMany(
    Array.from({ length: 30 }, (_, n) => ({ text: `Pinned fact ${n}`, pin: true })),
  );
  for (let budget = 100; budget < 900; budget += 50) {
    const { text } = await keep.scout.brief({ budget });
    expect(text.length).toBeLessThanOrEqual(budget * 4);
    expect([budget, files.filter((file, n) => !text.includes(`end ${n}`) && !text.includes(file))]).toEqual([
      budget,
      [],
    ]);
  }
});

test("the start hook carries the identity files", async () => {
  const keep = await newKeep(
    { "IDENTITY.md": "I am Claude.", "MEMORY.md": "word ".repeat(1400) },
    { agent: "claude" },
  );
  expect(talk(keep).start()).toMatch(/no room: MEMORY.md.*I am Claude/s);
});

test("setup writes an agent's one-word command, which works as it stands and goes with the keep", () => {
  const user = machine(["claude"]);
  const [remote, folder] = [newRemote(), join(user.folder, "scout")];
  user.env.ROOKERY_HOME = join(user.folder, `it's my $HOME`);
  put(folder, { "SOUL.md": "soul" });
  user.json(["keep", "init", folder, "--agent", "scout", "--remote", remote.address]);
  const skill = ".claude/skills/scout-sync";
  expect(user.setup().exit).toBe(0);
  const text = user.read(`${skill}/SKILL.md`);
  expect(text).toMatch(/^---\nname: scout-sync\n/);
  const env = { PATH: "/usr/bin:/bin", HOME: user.user };
  expect(spawnSync("sh", ["-c", /^ {4}(.* sync)$/m.exec(text)[1]], { env, cwd: user.user }).status).toBe(0);
  expect(remote.files()).toEqual(["SOUL.md"]);
  expect(user.setup().changes).toEqual([]);

  user.setup("--remove");
  expect(existsSync(user.path(skill))).toBe(false);
  user.setup();
  user.json(["keep", "remove", "scout"]);
  expect(user.setup().changes).toHaveLength(1);
  expect(existsSync(user.path(skill))).toBe(false);
});

test("a conversation's end syncs only where that was asked for, and the hook does not wait for it", async () => {
  const keep = await newKeep({ "a.md": "a" }, { agent: "claude" });
  const unasked = newRemote();
  await keep.owner.keeps.init({ remote: unasked.address });
  await keep.owner.keeps.init({ remote: unasked.address, agent: "herald", atEnd: true });
  await keep.owner.keeps.set({ keep: "claude", atEnd: true });
  // The push is held until the hook has ended.
  const go = join(keep.folder, "go");
  script(
    keep.path(".git/hooks/pre-push"),
    `while [ -d '${keep.folder}' ] && [ ! -e '${go}' ]; do sleep 0.05; done`,
  );
  talk(keep, { cwd: join(keep.folder, "a deleted worktree") }).end();
  expect(keep.remote.commits()).toBe(0);
  writeFileSync(go, "");
  const synced = async () =>
    (await keep.owner.keeps.list()).items.filter(({ last }) => last).map(({ name }) => name);
  await expect.poll(synced, { timeout: 60_000, interval: 200 }).toEqual(["claude"]);
  expect([keep.remote.files(), unasked.commits()]).toEqual([["a.md"], 0]);
});
