import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { SqliteStore } from "../../src/store/sqlite/store.js";
import { hasPostgres, sql } from "../support/postgres.js";
import { scratch } from "../support/scratch.js";
import { all, file } from "./contract.js";
import { connect, sharedDatabase } from "./postgres-support.js";
import { everything, STEPS, steps } from "./random-operations.js";

function newSqlite() {
  const store = new SqliteStore(scratch());
  onTestFinished(() => store.close());
  return store;
}

const REFUSAL = new Error("changed my mind");

async function run(store, [list, fails]) {
  const writing = store.write(async (transaction) => {
    for (const [name, ...values] of list) await STEPS[name](transaction, ...values);
    if (fails) throw REFUSAL;
  });
  expect(await writing.catch((error) => error)).toBe(fails ? REFUSAL : undefined);
}

describe.skipIf(!hasPostgres)("PostgreSQL beside SQLite", () => {
  const shared = sharedDatabase();

  test("the same writes give the same reads, also when they share a commit or fail", async () => {
    const [writer, reader] = [
      connect(shared.url, { connections: 1 }),
      connect(shared.url, { connections: 1 }),
    ];
    const writes = fc.array(fc.tuple(steps, fc.constantFrom(false, false, false, true)), {
      minLength: 1,
      maxLength: 3,
    });
    await fc.assert(
      fc.asyncProperty(fc.array(writes, { minLength: 2, maxLength: 2 }), async (rounds) => {
        const workspace = shared.newWorkspace();
        const stores = [newSqlite(), writer.storeOf(workspace)];
        for (const store of stores) await store.write((transaction) => transaction.resetIndexes(1));
        for (const round of rounds) {
          await Promise.all(stores.flatMap((store) => round.map((write) => run(store, write))));
          const expected = await stores[0].read(everything);
          expect(await reader.storeOf(workspace).read(everything)).toEqual(expected);
          expect(await stores[1].write(everything)).toEqual(expected);
        }
      }),
      { numRuns: 6, endOnFailure: true },
    );
  });

  test("so does a write that overflows every buffer, and a change in the middle of it", async () => {
    const results = [];
    for (const store of [newSqlite(), connect(shared.url).storeOf(shared.newWorkspace())]) {
      await store.write(async (transaction) => {
        await transaction.resetIndexes(1);
        for (let n = 1; n <= 2100; n++)
          await file(transaction, `R${n}`, {
            at: n % 3,
            words: { w: 1 + (n % 5), [`wide${n % 700}`]: 1 },
            search: { thread: `${n % 9}` },
          });
        await file(transaction, "R1024", { words: { wider: 1 } });
        await transaction.remove("R1023");
      });
      results.push(await store.read(everything));
    }
    expect(results[1]).toEqual(results[0]);
  });
});

describe.skipIf(!hasPostgres)("plans", () => {
  const shared = sharedDatabase();
  const scansIn = (plan) => [
    ...(plan["Relation Name"] && /Scan/.test(plan["Node Type"]) ? [plan] : []),
    ...(plan.Plans ?? []).flatMap(scansIn),
  ];

  test("each statement has the same index, entered by workspace, in empty tables and among 100 workspaces", async () => {
    const database = connect(shared.url, { connections: 1 });
    const store = database.storeOf("mine");
    await store.write(async (transaction) => {
      await transaction.resetIndexes(1);
      for (const id of ["A", "B", "A", "C"]) {
        await file(transaction, id, {
          words: { w: 1, [id]: 1 },
          rank: 1,
          due: 1,
          parent: id,
          slot: { name: id, position: "1" },
        });
        await STEPS.embed(transaction, id, [1]);
        await STEPS.receipt(transaction, id, id, true);
        await STEPS.note(transaction, id, id);
      }
      await transaction.remove("C");
      await transaction.blank("C", "");
      await transaction.records({ ...all, ranked: true, statuses: ["current"] });
    });
    await store.read(everything);
    const statements = await database.query(
      "SELECT name, statement, cardinality(parameter_types) AS count FROM pg_prepared_statements WHERE statement LIKE '%workspace%$1%' AND statement NOT LIKE '%pg_prepared%'",
    );
    expect(statements.length).toBeGreaterThan(50);

    async function indexes() {
      const used = {};
      for (const { name, statement, count } of statements) {
        const [row] = await database.query(
          `EXPLAIN (FORMAT JSON) EXECUTE ${name} (${Array(count).fill("NULL").join()})`,
        );
        const scans = scansIn(row["QUERY PLAN"][0].Plan).filter(
          (scan) => scan["Relation Name"] !== "schema_versions",
        );
        for (const scan of scans) expect(scan["Index Cond"] ?? statement).toMatch(/^\(+workspace\b/);
        used[statement] = scans.map((scan) => `${scan["Index Name"]} ${scan["Index Cond"]}`).toSorted();
      }
      return used;
    }
    const fresh = await indexes();
    for (const table of [
      "heads",
      "events",
      "records",
      "facets",
      "tallies",
      "usage",
      "postings",
      "document_pages",
      "vectors",
      "vector_signs",
    ])
      await sql(
        shared.url,
        `INSERT INTO ${table} SELECT copy.* FROM ${table} AS own, generate_series(1, 100) AS n,
          jsonb_populate_record(own, jsonb_build_object('workspace', 'other ' || n)) AS copy`,
      );
    await sql(shared.url, "ANALYZE");
    expect(await indexes()).toEqual(fresh);
  });

  test("every index leads with the workspace", async () => {
    const leading = await sql(
      shared.url,
      `SELECT DISTINCT attname FROM pg_index JOIN pg_class ON oid = indrelid
        JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] WHERE relnamespace = 'public'::regnamespace`,
    );
    expect(leading).toEqual([{ attname: "workspace" }]);
  });
});
