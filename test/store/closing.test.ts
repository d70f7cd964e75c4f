import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open } from "../../src/index.js";
import { filesWith } from "../repair/damage.js";
import { finished, newHome } from "../support/scratch.js";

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
