// Writes 0.1.0.zip with that release's own code: a home, its keeps, backup and export, and a server's databases.
// node scripts/postgres.js npx tsx test/release/write.ts FOLDER, where FOLDER is a built checkout of a7d8c50.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { zipSync } from "fflate";
import { recordsOf } from "./records.js";

const release = (path) => import(join(resolve(process.argv[2]), path));
const scratch = mkdtempSync(join(tmpdir(), "release-"));
const out = join(scratch, "out");
mkdirSync(out);
Object.assign(process.env, { HOME: scratch, EMAIL: "test@example.invalid", TZ: "UTC" });
const git = (cwd, ...args) => execFileSync("git", ["-c", "user.name=Test", ...args], { cwd, stdio: "pipe" });
const { open } = await release("src/index.ts");

async function writeHome() {
  const home = join(out, "home");
  const { cwd } = await (await release("scripts/sample/home.ts")).fillSampleHome(home, scratch);
  git(cwd, "remote", "add", "origin", "https://example.com/acme/shop.git");
  const you = await open({ home, cwd });
  const codex = await open({ home, cwd, actor: { kind: "agent", id: "codex" } });
  await you.remember({ text: "Never push to main", pin: true, key: "pushing" });
  const reworded = await you.remember({ text: "Release on Mondays", pin: true });
  await codex.revise(reworded.id, { text: "Release on Tuesdays", expectVersion: 1 });
  await you.remember({ text: "Use Node 18", pin: true, key: "node" });
  await codex.remember({ text: "Use Node 20", key: "node" });
  await you.purge((await you.remember({ text: "An erased fact" })).id);
  await you.profile.set("city", "Leeds");
  await you.profile.set("city", "York");
  writeFileSync(join(home, "agents/codex/NOTES.md"), "Codex is good at migrations.\n");

  for (const [name, shared] of [
    ["keep", false],
    ["shared", true],
  ]) {
    const remote = join(scratch, `${name}.git`);
    git(scratch, "init", "--bare", "--initial-branch=main", remote);
    const keep = await you.keeps.init({ remote, shared, folder: join(scratch, name) });
    await you.sync({ yes: true });
    git(remote, "bundle", "create", join(out, `${name}.bundle`), "HEAD", "main");
    if (shared) for (const one of ["home", keep.name]) await you.keeps.remove(one);
  }
  const events = [];
  for await (const event of you.export()) events.push(`${JSON.stringify(event)}\n`);
  writeFileSync(join(out, "export.jsonl"), events.join(""));
  await you.backup(join(out, "backup.db"));
  writeFileSync(join(out, "records.json"), JSON.stringify(await recordsOf(you)));
  await Promise.all([you.close(), codex.close()]);
}

async function writeServer(name, databaseUrl) {
  const home = join(out, name);
  const args = [
    "token",
    "create",
    "--json",
    "--home",
    home,
    "--workspace",
    "acme",
    "--member",
    "ann",
    "--expires",
    "366d",
  ];
  const cli = join(process.argv[2], "dist/cli.cjs");
  const where = databaseUrl ? ["--database-url", databaseUrl] : [];
  const { token } = JSON.parse(
    execFileSync(process.execPath, [cli, ...args, ...where], { env: { HOME: scratch } }),
  );
  const { startServer } = await release("src/adapters/http/start.ts");
  const running = await startServer(
    home,
    { port: 0, databaseUrl },
    () => {},
    () => {},
  );
  const server = { url: `http://127.0.0.1:${running.port}`, workspace: "acme", token };
  const ann = await open({ home: join(scratch, "client"), server });
  const codex = await open({ home: join(scratch, "client"), server, actor: { kind: "agent", id: "codex" } });
  await ann.remember({ text: "Staging listens on 5432", key: "port" });
  await codex.remember({ text: "Staging listens on 6432", key: "port" });
  await ann.remember({ text: "Never push to main", pin: true });
  await ann.todos.add({ title: "Move the replica", to: "codex" });
  writeFileSync(join(out, `${name}.json`), JSON.stringify(await recordsOf(ann)));
  await Promise.all([ann.close(), codex.close()]);
  await running.stop();
}

await writeHome();
await writeServer("sqlite-server");
const { TEST_DATABASE_URL: url, TEST_POSTGRES_BIN: bin } = process.env;
await writeServer("postgres-server", url);
execFileSync(join(bin, "pg_dump"), ["--no-owner", "--file", join(out, "postgres.sql"), url]);

const files = readdirSync(out, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name));
const zip = zipSync(Object.fromEntries(files.map((path) => [relative(out, path), readFileSync(path)])), {
  level: 9,
});
writeFileSync(new URL("0.1.0.zip", import.meta.url), zip);
rmSync(scratch, { recursive: true });
