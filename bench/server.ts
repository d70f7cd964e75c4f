import { randomUUID } from "node:crypto";
import { Pool } from "pg";
import type { Rookery } from "../src/index.js";
import { open, printTable } from "./scratch.js";
import { withoutSecrets, withServer } from "./serve.js";
import { ms, percentile, timeInTurn } from "./timing.js";
import type { Workload } from "./workload.js";

const CLIENTS = [1, 10, 50];
const RUN_MS = 5000;
const NEIGHBOURS = { count: 100, memories: 2000 };
/** As many as the server has. */
const CONNECTIONS = 10;

interface Run {
  readonly perSecond: number;
  readonly times: number[];
}

/** One server process on PostgreSQL, with the library as its clients. */
export async function benchServer(workload: Workload): Promise<void> {
  const [texts, queries] = [await withoutSecrets(workload.texts), await withoutSecrets(workload.queries)];
  await withServer([], async ({ databaseUrl, home, newWorkspace }) => {
    const server = await newWorkspace();
    const clients: Rookery[] = [];
    for (let n = 0; n < CLIENTS.at(-1)!; n++)
      clients.push(await open({ home, server, actor: { kind: "agent", id: `agent-${n}` } }));
    await clients[0]!.rememberMany(texts.map((text) => ({ text })));
    const pool = new Pool({ connectionString: databaseUrl, max: CONNECTIONS });
    await pool.query("CREATE TABLE IF NOT EXISTS bare (id text PRIMARY KEY, text text NOT NULL)");

    let calls = 0;
    const query = (): string => queries[calls++ % queries.length]!;
    const fresh = (): string => `${query()} (${calls})`;
    const recall = (n: number): Promise<unknown> => clients[n]!.recall({ query: query() });
    const bare = (): Promise<unknown> =>
      pool.query("INSERT INTO bare VALUES ($1, $2)", [randomUUID(), fresh()]);
    const writes = {
      "remember, with advice": (n: number) => clients[n]!.remember({ text: fresh() }),
      "rememberMany of one": (n: number) => clients[n]!.rememberMany([{ text: fresh() }]),
      "rememberMany of 100, in memories": async (n: number) =>
        clients[n]!.rememberMany(Array.from({ length: 100 }, () => ({ text: fresh() }))),
    };
    const rows = [["A second (p95)", ...CLIENTS.map((count) => `${count} at once`)]];
    const runs = async (work: (n: number) => Promise<unknown>): Promise<Run[]> => {
      await run(CLIENTS[1]!, work, RUN_MS / 2);
      const all = [];
      for (const count of CLIENTS) all.push(await run(count, work));
      return all;
    };
    const show = ({ perSecond, times }: Run): string => `${Math.round(perSecond)} (${ms(times, 95)})`;
    rows.push(["recall", ...(await runs(recall)).map(show)]);

    // A write drops the postings that the server has cached, so these recalls have to read the database.
    const afterWrites = async (): Promise<number[]> =>
      (
        await timeInTurn(queries, [
          () => writes["rememberMany of one"](0),
          (text) => clients[0]!.recall({ query: text }),
        ])
      )[1]!;
    const alone = await afterWrites();
    for (let n = 0; n < NEIGHBOURS.count; n++) {
      const neighbour = await open({ home, server: await newWorkspace() });
      const own = Array.from(
        { length: NEIGHBOURS.memories },
        (_, at) => texts[(n * NEIGHBOURS.memories + at) % texts.length]!,
      );
      await neighbour.rememberMany(own.map((text) => ({ text })));
      await neighbour.close();
    }
    await pool.query("CHECKPOINT");
    const among = await afterWrites();

    const inserts = await runs(bare);
    rows.push(["Bare inserts", ...inserts.map(show)]);
    for (const [name, work] of Object.entries(writes)) {
      const each = name.includes("100") ? 100 : 1;
      const all = (await runs(work)).map((one) => ({ ...one, perSecond: one.perSecond * each }));
      rows.push([
        name,
        ...all.map(
          (one, at) => `${show(one)}, ${Math.round((100 * one.perSecond) / inserts[at]!.perSecond)}% of bare`,
        ),
      ]);
    }
    await pool.end();
    console.log(`One workspace has ${texts.length.toLocaleString("en")} memories.`);
    printTable(rows);
    printTable([
      [
        "Recall after a write",
        "Alone",
        `Among ${NEIGHBOURS.count} workspaces of ${NEIGHBOURS.memories}`,
        "Times",
      ],
      ...[50, 95].map((share) => [
        `p${share}`,
        ms(alone, share),
        ms(among, share),
        (percentile(among, share) / percentile(alone, share)).toFixed(2),
      ]),
    ]);
  });
}

/** Each client makes its next call when the last is answered. */
async function run(
  clients: number,
  work: (client: number) => Promise<unknown>,
  forMs = RUN_MS,
): Promise<Run> {
  const [start, times] = [performance.now(), [] as number[]];
  await Promise.all(
    Array.from({ length: clients }, async (_, client) => {
      while (performance.now() - start < forMs) {
        const began = performance.now();
        await work(client);
        times.push(performance.now() - began);
      }
    }),
  );
  return { perSecond: times.length / ((performance.now() - start) / 1000), times };
}
