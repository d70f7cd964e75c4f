import { execFileSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Rookery } from "../src/index.js";
import { Fts5 } from "./fts5.js";
import { inScratch, LIBRARY_URL, open, printTable } from "./scratch.js";
import { ms, percentile, timeInTurn } from "./timing.js";
import type { Workload } from "./workload.js";

export const LARGE = 100_000;
const PROCESS_RUNS = 40;
const WARM_UP = 50;
const WRITES = 100;
const MEGABYTE = 1e6;

type Figures = [measure: string, figure: string][];

/** One home grows to each size in turn. */
export async function benchSpeed(workload: Workload, sizes: readonly number[]): Promise<void> {
  const columns = await inScratch(async (folder) => {
    const place = {
      home: join(folder, "home"),
      cwd: join(folder, "project"),
      actor: { kind: "agent", id: "bench" } as const,
    };
    // Nothing else of the environment: NODE_EXTRA_CA_CERTS alone would slow every start several times.
    const env = { HOME: folder, PATH: process.env.PATH };
    mkdirSync(place.cwd);
    execFileSync("git", ["init", "--quiet"], { cwd: place.cwd, env });
    const all: Figures[] = [];
    for (const [index, size] of sizes.entries()) {
      const rookery = await open(place);
      const added = workload.texts.slice(sizes[index - 1] ?? 0, size);
      const started = performance.now();
      await rookery.rememberMany(added.map((text) => ({ text })));
      const perSecond = Math.round(added.length / ((performance.now() - started) / 1000));
      const inProcess = await library(
        rookery,
        new Fts5(join(folder, `fts5-${size}.db`), workload.texts.slice(0, size)),
        workload.queries,
        size,
      );
      await rookery.close();
      const script = fileURLToPath(new URL("resident.js", import.meta.url));
      const resident = execFileSync(process.execPath, [script, LIBRARY_URL, place.home], {
        input: JSON.stringify(workload.queries),
        env,
        cwd: place.cwd,
      });
      all.push([
        ...inProcess,
        ...(await commandLine(place, env, workload.queries, `bench-${size}`)),
        ["rememberMany, a second", String(perSecond)],
        ["Peak resident memory", `${Math.round(Number(resident) / MEGABYTE)} MB`],
        ["Store on disk", `${Math.round(statSync(join(place.home, "rookery.db")).size / MEGABYTE)} MB`],
      ]);
    }
    return all;
  });
  console.log(`Texts: ${workload.source}.`);
  printTable([
    ["Memories", ...sizes.map((size) => size.toLocaleString("en"))],
    ...columns[0]!.map(([measure], row) => [measure, ...columns.map((column) => column[row]![1])]),
  ]);
}

async function library(
  rookery: Rookery,
  fts: Fts5,
  queries: readonly string[],
  size: number,
): Promise<Figures> {
  const askers = [fts.searcher({ stopWords: true }), (query: string) => rookery.recall({ query })];
  await timeInTurn(queries.slice(0, WARM_UP), askers);
  const [theirs, ours] = await timeInTurn(queries.slice(WARM_UP), askers);
  fts.close();
  const [writes] = await timeInTurn(queries.slice(0, WRITES), [
    (text) => rookery.remember({ text: `${text} (${size})` }),
  ]);
  return [
    ...[50, 95].flatMap(
      (share): Figures => [
        [`Recall, p${share}`, ms(ours!, share)],
        [
          `FTS5, p${share}`,
          `${ms(theirs!, share)} (${(percentile(theirs!, share) / percentile(ours!, share)).toFixed(1)} times)`,
        ],
      ],
    ),
    ["Durable remember with advice, p50", ms(writes!, 50)],
  ];
}

async function commandLine(
  { home, cwd }: { home: string; cwd: string },
  env: NodeJS.ProcessEnv,
  queries: readonly string[],
  session: string,
): Promise<Figures> {
  const cli = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
  const node = (args: string[], input?: string): Buffer =>
    execFileSync(process.execPath, args, { cwd, env, input });
  const hook = (event: object): Buffer =>
    node(
      [cli, "hook", "--harness", "claude", "--home", home],
      JSON.stringify({ session_id: session, cwd, ...event }),
    );
  // A hook that fails is silent and quick, so see that this one works.
  if (hook({ hook_event_name: "SessionStart", source: "startup" }).length === 0)
    throw new Error("The hook gave no brief.");

  const [bare, recall, prompt] = await timeInTurn(queries.slice(0, PROCESS_RUNS), [
    () => node(["-e", "0"]),
    (query) => node([cli, "recall", "--home", home, "--as", "bench", "--json", "--", query]),
    (query) => hook({ hook_event_name: "UserPromptSubmit", prompt: query }),
  ]);
  const figure = (times: readonly number[]): string =>
    `${ms(times, 50)} (${(percentile(times, 50) / percentile(bare!, 50)).toFixed(2)} times)`;
  return [
    ["node -e 0, p50", ms(bare!, 50)],
    ["The recall command, p50", figure(recall!)],
    ["The prompt hook, p50", figure(prompt!)],
  ];
}
