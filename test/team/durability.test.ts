import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { hasPostgres, newCluster, sql } from "../support/postgres.js";
import { newProxy } from "../support/proxy.js";
import { exported, scratch } from "../support/scratch.js";
import { spawnServer, teamAt } from "../support/server.js";

const [CLIENTS, ROUNDS, TODOS, CONNECTIONS] = [50, 5, 100, 5];

test.runIf(hasPostgres)(
  "a killed server and a crashed database lose and double nothing, and each claim is won once",
  async () => {
    const cluster = await newCluster();
    const home = join(scratch(), "home");
    const args = ["--database-url", cluster.url, "--connections", String(CONNECTIONS), "--rate", "100000"];
    const servers = await Promise.all([spawnServer(home, args), spawnServer(home, args)]);
    let turn = 0;
    const url = await newProxy(() => {
      const alive = servers.filter(({ child }) => !child.killed);
      return alive[turn++ % alive.length].url;
    });
    const team = teamAt(url, home, cluster.url);
    const patient = { busyWaitMs: 100_000 };
    const ann = await team.human("ann", patient);
    const todos = await Promise.all(
      Array.from({ length: TODOS }, (_, n) => ann.todos.add({ title: `todo ${n}`, pool: true })),
    );
    const clients = await Promise.all(
      Array.from({ length: CLIENTS }, (_, n) => team.agent("ann", `agent-${n}`, patient)),
    );

    const [acknowledged, won, fed] = [[], [], []];
    const working = Promise.all(
      clients.map(async (client, n) => {
        for (let round = 0; round < ROUNDS; round++) {
          // Unlike `remember`, it would store a repeat again.
          const [{ id }] = await client.rememberMany([{ text: `note ${n} ${round}` }]);
          acknowledged.push(id);
          const todo = todos[(n * ROUNDS + round) % TODOS].id;
          await client.todos.claim(todo).then(
            () => won.push(`${todo} agent-${n}@ann`),
            (error) => expect(error.code).toBe("already_claimed"),
          );
        }
      }),
    );
    const reading = (async () => {
      let after = (await ann.changes({ type: "memo" })).watermark;
      while (fed.length < CLIENTS * ROUNDS) {
        const page = await ann.changes({ after, type: "memory", wait: 5, limit: 100 });
        fed.push(...page.items.map(({ id }) => id));
        after = page.cursor ?? after;
      }
    })();
    const until = (count) =>
      Promise.race([
        working,
        (async () => {
          while (acknowledged.length < count) await sleep(5);
        })(),
      ]);
    await until(CLIENTS * 1.5);
    servers[0].child.kill("SIGKILL");
    await until(CLIENTS * 3);
    await cluster.stop("immediate");
    expect(acknowledged.length).toBeLessThan(CLIENTS * ROUNDS);
    expect([(await fetch(`${url}/health`)).status, (await fetch(`${url}/ready`)).status]).toEqual([200, 503]);
    await cluster.start();
    await Promise.all([working, reading]);

    const events = await exported(ann);
    const ofType = (type) => events.filter((event) => event.type === type);
    expect(
      ofType("memory.created")
        .map(({ record }) => record)
        .toSorted(),
    ).toEqual(acknowledged.toSorted());
    expect(fed.toSorted()).toEqual(acknowledged.toSorted());
    expect(won).toHaveLength(TODOS);
    expect(
      ofType("todo.claimed")
        .map(({ record, actor }) => `${record} ${actor.id}`)
        .toSorted(),
    ).toEqual(won.toSorted());

    const token = await team.tokenOf("ann");
    for (let wave = 0; wave < 10; wave++) {
      const answers = await Promise.all(Array.from({ length: 100 }, () => team.post(token, "whoami")));
      expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
    }
    const others =
      "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()";
    expect((await sql(cluster.url, others)).length).toBeLessThanOrEqual(CONNECTIONS);
  },
);
