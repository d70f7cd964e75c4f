import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Rookery } from "../src/index.js";
import { inScratch, open, printTable } from "./scratch.js";
import { ms, percentile, timeInTurn } from "./timing.js";
import type { Workload } from "./workload.js";

const FEW = 1000;
const SYNCS = 20;

export async function benchSync({ texts, queries }: Workload): Promise<void> {
  await inScratch(async (folder) => {
    const [small, large] = [
      await synced(join(folder, "small"), texts.slice(0, FEW)),
      await synced(join(folder, "large"), texts),
    ];
    const before = packedBytes(large.remote);
    const [, few, , many] = await timeInTurn(
      queries.slice(0, SYNCS),
      [small, large].flatMap(({ rookery }) => [
        (text: string) => rookery.rememberMany([{ text }]),
        () => rookery.sync(),
      ]),
    );
    const growth = (packedBytes(large.remote) - before) / SYNCS;
    const [clean] = await timeInTurn(queries.slice(0, SYNCS), [() => large.rookery.sync()]);

    const joiner = await open({ home: join(folder, "joiner") });
    const started = performance.now();
    await joiner.keeps.init({ remote: large.remote });
    const { keeps } = await joiner.sync();
    const perSecond = Math.round(keeps[0]!.received! / ((performance.now() - started) / 1000));
    for (const rookery of [small.rookery, large.rookery, joiner]) await rookery.close();

    const ratio = (percentile(many!, 50) / percentile(few!, 50)).toFixed(2);
    printTable([
      ["Measure at 100,000 events", "Rookery", "At 1,000", "Target"],
      ["Sync of one new event, p50", `${ms(many!, 50)} (${ratio} times)`, ms(few!, 50), "2 times"],
      ["What that adds to the packed repository", `${(growth / 1000).toFixed(1)} KB`, "", "under 20 KB"],
      ["Sync with nothing to do, p50", ms(clean!, 50), "", ""],
      ["First join", `${perSecond} events a second`, "", "5,000"],
    ]);
  });
}

async function synced(
  folder: string,
  texts: readonly string[],
): Promise<{ rookery: Rookery; remote: string }> {
  const remote = join(folder, "remote.git");
  execFileSync("git", ["init", "--quiet", "--bare", remote]);
  const rookery = await open({ home: join(folder, "home") });
  await rookery.rememberMany(texts.map((text) => ({ text })));
  await rookery.keeps.init({ remote });
  await rookery.sync();
  return { rookery, remote };
}

function packedBytes(remote: string): number {
  execFileSync("git", ["gc", "--quiet", "--prune=now"], { cwd: remote });
  const packs = join(remote, "objects", "pack");
  return readdirSync(packs).reduce((sum, name) => sum + statSync(join(packs, name)).size, 0);
}
