import { existsSync, readdirSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open } from "../../src/index.js";
import { filesWith } from "../home/damage.js";
import { finished, git, newHome, repository } from "../support/scratch.js";

function openIn(folder) {
  return readdirSync("/proc/self/fd")
    .map((name) => join("/proc/self/fd", name))
    .flatMap((link) => (existsSync(link) ? readlinkSync(link) : []))
    .filter((path) => path.startsWith(folder));
}

test.skipIf(!existsSync("/proc/self/fd"))("closing leaves no file open, and no WAL", async () => {
  const { home, folder } = newHome();
  for (let round = 0; round < 3; round++) {
    const rookery = await open({ home, actor: { kind: "agent", id: "ann" } });
    await rookery.remember({ text: `round ${round}` });
    await rookery.recall({ query: "round" });
    expect(openIn(folder)).not.toEqual([]);
    await rookery.close();
    expect(openIn(folder)).toEqual([]);
  }
  const rookery = await open({ home });
  await rookery.restore((await rookery.backup()).path);
  await rookery.purge((await rookery.list()).items[0].id);
  await rookery.close();
  expect([openIn(folder), existsSync(join(home, "rookery.db-wal"))]).toEqual([[], false]);
});

test("a purge removes what a killed backup left, wherever that is", async () => {
  const { folder, human, program } = newHome();
  const rookery = await human();
  const { id } = await rookery.remember({ text: "the code is xylophone" });
  for (const path of ['"copy.db"', ""])
    await finished(
      program(`
        (await import("node:fs")).default.renameSync = () => process.kill(process.pid, "SIGKILL");
        (await import("node:module")).syncBuiltinESMExports();
        await (await open()).backup(${path});`),
    );
  expect(filesWith(folder, "xylophone").filter((path) => path.endsWith(".partial"))).toHaveLength(2);
  await rookery.purge(id);
  expect(filesWith(folder, "xylophone")).toEqual([]);
});

test("a purge removes a killed sync's draft, and names that of a page", async () => {
  const { folder, human } = newHome();
  const rookery = await human({ cwd: repository(join(folder, "app")) });
  const pages = (await rookery.project.on()).folder;
  const { id } = await rookery.remember({ text: "the code is xylophone", kind: "decision" });
  git(folder, "init", "--bare", "remote.git");
  await rookery.keeps.init({ folder: join(folder, "keep"), remote: join(folder, "remote.git") });
  const drafts = [join(folder, "keep", ".git", "rookery-segment"), join(pages, "DECISIONS.md.3141592653")];
  for (const draft of drafts) writeFileSync(draft, "the code is xylophone");
  expect((await rookery.purge(id)).unreachable).toContainEqual(expect.stringContaining(drafts[1]));
  expect(existsSync(drafts[0])).toBe(false);
});
