import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, exported, finished, newHome } from "../support/scratch.js";

async function storedTexts(rookery) {
  const events = await exported(rookery);
  return events.filter(({ type }) => type === "memory.created").map(({ payload }) => payload.content.text);
}

test.each([
  [8, 25, "for (const write of writes) await write();"],
  [12, 20, "await Promise.all(writes.map((write) => write()));"],
])("%i processes open a new home at once and make %i writes each", async (processes, count, how) => {
  const { program, human } = newHome();
  const code = `
    const rookery = await open({ actor: { kind: "agent", id: "shared" } });
    const writes = Array.from({ length: ${count} }, (_, n) => () => rookery.remember({ text: process.argv[1] + " " + n }));
    ${how}
    await rookery.close();`;
  const results = await Promise.all(
    Array.from({ length: processes }, (_, n) => finished(program(code, `writer${n}`))),
  );
  expect(results.filter(({ status, stderr }) => status !== 0 || stderr !== "")).toEqual([]);

  const rookery = await human();
  expect(new Set(await storedTexts(rookery)).size).toBe(processes * count);
  expect(await rookery.doctor()).toMatchObject({ ok: true });
});

test("commands that race to create a home all succeed", async () => {
  const { env, folder, human } = newHome();
  const commands = Array.from({ length: 12 }, (_, n) =>
    spawn(process.execPath, [CLI, "remember", `note ${n}`], { env, cwd: folder }),
  );
  expect((await Promise.all(commands.map(finished))).map(({ stderr }) => stderr).join("")).toBe("");
  expect(await storedTexts(await human())).toHaveLength(12);
});

test("writers killed mid-stream lose no acknowledged write", async () => {
  const { program, human } = newHome();
  const code = `
    const { writeSync } = await import("node:fs");
    const rookery = await open();
    for (let n = 0; ; n++) {
      const text = process.argv[1] + " wrote " + n;
      await (n % 2 ? rookery.remember({ text, key: "k" }) : rookery.rememberMany([{ text }, { text: "filler" }]));
      writeSync(1, text + "\\n");
    }`;
  const acknowledged = [];
  for (let round = 0; round < 4; round++) {
    const writers = [0, 1, 2].map(async (n) => {
      const child = program(code, `round${round}writer${n}`);
      const done = finished(child);
      await once(child.stdout, "data");
      setTimeout(() => child.kill("SIGKILL"), 13 * round + 29 * n);
      return (await done).stdout.split("\n").slice(0, -1);
    });
    acknowledged.push(...(await Promise.all(writers)).flat());
  }
  const rookery = await human();
  const stored = new Set(await storedTexts(rookery));
  expect(acknowledged.length).toBeGreaterThanOrEqual(12);
  expect(acknowledged.filter((text) => !stored.has(text))).toEqual([]);
  expect(await rookery.doctor()).toMatchObject({ ok: true });
});

test("a file size limit gives a clear error and damages nothing", () => {
  const { json, env } = newHome();
  json(["remember", "stored before"]);
  const args = [
    "-c",
    'ulimit -f 300; exec "$@"',
    "sh",
    process.execPath,
    CLI,
    "--json",
    "remember",
    "-",
    "--global",
  ];
  const limited = spawnSync("sh", args, { env, input: "word ".repeat(50_000), encoding: "utf8" });
  expect(limited.status).toBe(1);
  expect(JSON.parse(limited.stdout).error.message).toMatch(/disk .*full/);
  expect(json(["list"]).items.map(({ text }) => text)).toEqual(["stored before"]);
  expect(json(["doctor"]).ok).toBe(true);
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

test.skipIf(!canMount)(
  "a full disk gives a clear error, and the same process goes on once there is room",
  () => {
    const { folder, env } = newHome();
    const disk = join(folder, "disk");
    mkdirSync(disk);
    const code = `
    const { execFileSync } = await import("node:child_process");
    const { rmSync, writeFileSync } = await import("node:fs");
    const [library, disk] = process.argv.slice(1);
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=6m", "none", disk]);
    writeFileSync(disk + "/ballast", Buffer.alloc(4e6));
    const rookery = await (await import(library)).open({ home: disk + "/home" });
    let [stored, code] = [0];
    while (!code) await rookery.remember({ text: "note " + stored }).then(() => stored++, (error) => (code = error.code));
    const found = (await rookery.recall({ query: "note", limit: 100 })).hits.length;
    rmSync(disk + "/ballast");
    await rookery.remember({ text: "room again" });
    console.log(JSON.stringify({ code, stored, found, ok: (await rookery.doctor()).ok }));`;
    const library = new URL("../../dist/index.js", import.meta.url).href;
    const run = spawnSync(
      "unshare",
      ["-rm", process.execPath, "--input-type=module", "-e", code, library, disk],
      { env, encoding: "utf8" },
    );
    const result = JSON.parse(run.stdout);
    expect(result).toMatchObject({ code: "disk_full", found: result.stored, ok: true });
    expect(result.stored).toBeGreaterThan(0);
  },
);

test("a backup taken while others write is whole", async () => {
  const source = newHome();
  const writer = source.program(`
    const rookery = await open();
    for (let n = 0; ; n++) console.log((await rookery.rememberMany([{ text: "a" + n }, { text: "b" + n }])).length);`);
  const done = finished(writer);
  await once(writer.stdout, "data");
  const { path } = await (await source.human()).backup(join(source.folder, "copy.db"));
  writer.kill("SIGKILL");
  await done;

  const restored = await newHome().human();
  const { restored: count } = await restored.restore(path);
  expect(count).toBeGreaterThan(0);
  expect(count % 2).toBe(0);
  expect(await restored.doctor()).toMatchObject({ ok: true });
});

test("closing waits for the writes under way", async () => {
  const { human } = newHome();
  const rookery = await human();
  const write = rookery.remember({ text: "last words" });
  await rookery.close();
  expect(await (await human()).get((await write).id)).toMatchObject({ text: "last words" });
  await expect(rookery.list()).rejects.toMatchObject({ code: "wrong_state" });
});
