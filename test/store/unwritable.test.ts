import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { RULES_VERSION } from "../../src/engine/rules-version.js";
import { CLI, exported, finished, newHome, repository } from "../support/scratch.js";

const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;
const canUnshare = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

/** Each runs `"$@"` with the home unwritable. Outside its namespace's users, even root is bound by file modes. */
const WAYS = {
  "file modes": ["-U", 'chmod -R a-w "$ROOKERY_HOME" && exec "$@"'],
  "a read-only mount": ["-rm", 'mount --bind -o ro "$ROOKERY_HOME" "$ROOKERY_HOME" && exec "$@"'],
  "a full disk": [
    "-rm",
    `cp -a "$ROOKERY_HOME" ../saved && mount -t tmpfs -o size=4m none "$ROOKERY_HOME" && cp -a ../saved/. "$ROOKERY_HOME" &&
     { cat /dev/zero > "$ROOKERY_HOME/ballast" 2>/dev/null; exec "$@"; }`,
  ],
};

const READS = `
  const { spawnSync } = await import("node:child_process");
  const [library, cli, id, backup] = process.argv.slice(1);
  const { open } = await import(library);
  const [human, agent] = [await open(), await open({ actor: { kind: "agent", id: "new" }, cwd: "." })];
  const found = async (query) => (await agent.recall({ query })).hits.map(({ text }) => text).join();
  const events = [];
  for await (const event of human.export()) events.push(event);
  let exportedByAgent = "";
  for await (const event of agent.export()) exportedByAgent += JSON.stringify(event);
  const run = (args, input) => spawnSync(process.execPath, [cli, ...args], { input, encoding: "utf8" }).stdout;
  const start = { session_id: "one", cwd: process.cwd(), hook_event_name: "SessionStart" };
  console.log(JSON.stringify({
    recall: await found("staging"),
    page: await found("kestrel"),
    brief: (await agent.brief()).text,
    get: (await agent.get(id)).text,
    list: (await agent.list()).items.length,
    hook: run(["hook", "--harness", "claude"], JSON.stringify(start)),
    unknown: run(["--json", "--as", "newb", "recall", "staging"]),
    summary: JSON.parse(run(["--json"])),
    events: events.length,
    exportedByAgent,
    backup: await human.backup(backup),
    writes: await Promise.all([human, agent].map((one) => one.remember({ text: "no" }).catch(({ message }) => message))),
  }));`;

const leave = {
  "no WAL": ({ sql }) => sql("SELECT 1"),
  "commits in the WAL": () => {},
  "a WAL and no -shm": ({ home }) => rmSync(join(home, "rookery.db-shm")),
  "the indexes of older rules": ({ sql }) =>
    sql(`UPDATE index_state SET rules_version = ${RULES_VERSION - 1}`),
  "no indexes": ({ sql }) => sql("DROP TABLE index_state"),
};

test.skipIf(!canUnshare).each([
  ["file modes", "no WAL"],
  ["file modes", "commits in the WAL"],
  ["file modes", "no indexes"],
  ["a read-only mount", "a WAL and no -shm"],
  ["a read-only mount", "the indexes of older rules"],
  ["a full disk", "no WAL"],
  ["a full disk", "a WAL and no -shm"],
])("with %s and %s, reads answer and writes say what to do", async (way, state) => {
  const place = newHome();
  const cwd = repository(join(place.folder, "app"));
  const { stdout } = await finished(
    place.program(`
      const rookery = await open({ cwd: "app" });
      const { folder } = await rookery.project.on();
      const { id } = await rookery.remember({ text: "Staging listens on 6432", pin: true });
      (await import("node:fs")).writeSync(1, JSON.stringify({ id, folder }));
      process.kill(process.pid, "SIGKILL");`),
  );
  const { id, folder } = JSON.parse(stdout);
  leave[state](place);
  writeFileSync(join(folder, "birds.md"), "# Birds\n\nThe kestrel hovers.\n");
  const [before, backup] = [readdirSync(place.home), join(place.folder, "other", "copy.db")];
  mkdirSync(join(place.folder, "other"));
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", place.home]));

  const [flags, script] = WAYS[way];
  const node = [process.execPath, "--input-type=module", "-e", READS, LIBRARY, CLI, id, backup];
  const run = spawnSync("unshare", [flags, "sh", "-c", script, "sh", ...node], {
    cwd,
    env: place.env,
    encoding: "utf8",
  });
  expect(run.stderr).toBe("");
  const answers = JSON.parse(run.stdout);
  const [fact, wayOut] = [expect.stringContaining("6432"), expect.stringMatching(/writable|Free some space/)];
  expect(answers).toMatchObject({
    recall: fact,
    brief: fact,
    get: fact,
    hook: fact,
    list: 1,
    summary: { holds: { memories: 1 }, project: { name: "app", hasPages: true } },
    writes: [wayOut, wayOut],
  });
  expect(answers.exportedByAgent).toContain("6432");
  const advice = way === "a full disk" ? "agent create newb" : "read-only here, so none can be added";
  expect(answers.unknown).toContain(advice);
  expect(answers.page).toContain("kestrel hovers");
  expect(readdirSync(place.home)).toEqual(before);
  const restored = await newHome().human();
  await restored.restore(backup);
  expect(await exported(restored)).toHaveLength(answers.events);
});
