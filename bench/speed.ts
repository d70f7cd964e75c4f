import { execFileSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Fts5 } from "./fts5.js";
import { inScratch, LIBRARY_URL, open, printTable } from "./scratch.js";
import { ms, percentile, timeInTurn } from "./timing.js";
import type { Workload } from "./workload.js";

export const LARGE = 100_000;
const SMALL = 10_000;
const PROCESS_RUNS = 40;
const WARM_UP = 50;
const WRITES = 100;
const MEGABYTE = 1e6;

type Row = [measure: string, rookery: string, beside: string, target: string];

export async function benchSpeed(workload: Workload): Promise<void> {
  const rows = [
    ...(await inScratch((folder) => commandLine(folder, workload))),
    ...(await inScratch((folder) => library(folder, workload))),
  ];
  console.log(`Texts: ${workload.source}.`);
  printTable([["Measure", "Rookery", "In the same run", "Target"], ...rows]);
}

async function commandLine(folder: string, { texts, queries }: Workload): Promise<Row[]> {
  const [home, cwd] = [join(folder, "home"), join(folder, "project")];
  // Nothing else of the environment: NODE_EXTRA_CA_CERTS alone would slow every start several times.
  const env = { HOME: folder, PATH: process.env.PATH };
  mkdirSync(cwd);
  execFileSync("git", ["init", "--quiet"], { cwd, env });
  const rookery = await open({ home, cwd, actor: { kind: "agent", id: "bench" } });
  await rookery.rememberMany(texts.slice(0, SMALL).map((text) => ({ text })));
  await rookery.close();

  const cli = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
  const node = (args: string[], input?: string): Buffer =>
    execFileSync(process.execPath, args, { cwd, env, input });
  const hook = (event: object): Buffer =>
    node(
      [cli, "hook", "--harness", "claude", "--home", home],
      JSON.stringify({ session_id: "bench", cwd, ...event }),
    );
  // A hook that fails is silent and quick, so see that this one works.
  if (hook({ hook_event_name: "SessionStart", source: "startup" }).length === 0)
    throw new Error("The hook gave no brief.");

  const [bare, recall, prompt] = await timeInTurn(queries.slice(0, PROCESS_RUNS), [
    () => node(["-e", "0"]),
    (query) => node([cli, "recall", "--home", home, "--as", "bench", "--json", "--", query]),
    (query) => hook({ hook_event_name: "UserPromptSubmit", prompt: query }),
  ]);
  const row = (name: string, times: readonly number[]): Row => [
    `${name} at 10,000, p50`,
    `${ms(times, 50)} (${(percentile(times, 50) / percentile(bare!, 50)).toFixed(2)} times)`,
    `node -e 0: ${ms(bare!, 50)}`,
    "2.5 times",
  ];
  return [row("CLI recall", recall!), row("Prompt hook", prompt!)];
}

async function library(folder: string, { texts, queries }: Workload): Promise<Row[]> {
  const home = join(folder, "home");
  const rookery = await open({ home });
  const started = performance.now();
  await rookery.rememberMany(texts.map((text) => ({ text })));
  const perSecond = Math.round(texts.length / ((performance.now() - started) / 1000));

  const fts = new Fts5(join(folder, "fts5.db"), texts);
  const askers = [fts.searcher({ stopWords: true }), (query: string) => rookery.recall({ query })];
  await timeInTurn(queries.slice(0, WARM_UP), askers);
  const [theirs, ours] = await timeInTurn(queries.slice(WARM_UP), askers);
  const [writes] = await timeInTurn(queries.slice(0, WRITES), [(text) => rookery.remember({ text })]);
  fts.close();
  await rookery.close();

  const script = fileURLToPath(new URL("resident.js", import.meta.url));
  const resident = Number(
    execFileSync(process.execPath, [script, LIBRARY_URL, home], { input: JSON.stringify(queries), env: {} }),
  );
  return [
    ["Library recall at 100,000, p50", ms(ours!, 50), `FTS5: ${ms(theirs!, 50)}`, "no slower"],
    ["Library recall at 100,000, p95", ms(ours!, 95), `FTS5: ${ms(theirs!, 95)}`, "no slower"],
    ["Durable remember with advice at 100,000, p50", ms(writes!, 50), "", ""],
    ["rememberMany of 100,000", `${perSecond} a second`, "", "5,000"],
    [
      "Peak resident memory, recalling at 100,000",
      `${Math.round(resident / MEGABYTE)} MB`,
      "",
      "under 150 MB",
    ],
    [
      "Store on disk at 100,000",
      `${Math.round(statSync(join(home, "rookery.db")).size / MEGABYTE)} MB`,
      "",
      "",
    ],
  ];
}
