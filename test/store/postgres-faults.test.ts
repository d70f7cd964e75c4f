import { setTimeout as pause } from "node:timers/promises";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { hasPostgres, newCluster, newDatabase, sql } from "../support/postgres.js";
import { all, event, file, holders, LONG } from "./contract.js";
import { connect, sharedDatabase } from "./postgres-support.js";
import { everything, STEPS } from "./random-operations.js";

const add = (store, id) =>
  store.write((transaction) => file(transaction, id, { words: { w: 1 }, facet: { kind: id } }));
const found = async (store) => Object.keys(await store.read((snapshot) => holders(snapshot, "w")));
const outcomes = async (calls) =>
  (await Promise.allSettled(calls)).map(({ reason }) => reason?.code ?? reason?.message ?? "done");
const OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'rookery'";

/** A write that has filed a record, and stays open until `finish`. */
async function heldWrite(store, id) {
  let finish;
  let done;
  await new Promise((started) => {
    done = store.write(async (transaction) => {
      await file(transaction, id, { words: { w: 1 } });
      await holders(transaction, "w");
      await new Promise((resolve) => started((finish = resolve)));
    });
  });
  return () => (finish(), done);
}

describe.skipIf(!hasPostgres)("a PostgreSQL database", () => {
  const shared = sharedDatabase();
  function newStores(...options) {
    const workspace = shared.newWorkspace();
    return options.map((own) => connect(shared.url, own).storeOf(workspace));
  }

  test("workspaces with the same ids see nothing of each other's writes, purges and resets", async () => {
    const database = connect(shared.url);
    const [mine, theirs] = [1, 2].map(() => database.storeOf(shared.newWorkspace()));
    const fill = (store, text) =>
      store.write(async (transaction) => {
        await file(transaction, "A", { words: { w: 1, [text]: 1 }, digest: "k", facet: { kind: text } });
        await STEPS.embed(transaction, "A", [text.length]);
        await STEPS.receipt(transaction, "A", "k", true);
        await STEPS.note(transaction, "A", text);
      });
    const empty = await theirs.read(everything);
    await fill(mine, "wide");
    expect(await theirs.read(everything)).toEqual(empty);
    const before = await mine.read(everything);
    await fill(theirs, "wider");
    await theirs.write(async (transaction) => {
      await transaction.blank("A", "");
      await transaction.remove("A");
      await transaction.resetVectors(undefined);
      await transaction.resetIndexes(1);
    });
    await mine.close();
    expect(await mine.read(everything)).toEqual(before);
    expect(() => database.storeOf("a\0b")).toThrow("workspace");
  });

  test("a write that starts later commits later, so a reader who pages gets each once", async () => {
    const [slow, quick, reader] = newStores({}, {}, {});
    const seen = [];
    const page = async () =>
      seen.push(...(await reader.read((snapshot) => snapshot.changes(all, seen.at(-1)?.sequence ?? 0, 1))));
    const finish = await heldWrite(slow, "SLOW");
    const second = add(quick, "QUICK");
    await expect.poll(() => sql(shared.url, `SELECT ${OTHERS} AND wait_event_type = 'Lock'`)).toHaveLength(1);
    await page();
    expect(seen).toEqual([]);
    const rest = Array.from({ length: 20 }, (_, n) => add(n % 2 ? slow : quick, `R${n}`));
    await finish();
    while (seen.length < 22) await page();
    await Promise.all([second, ...rest]);
    expect(seen[0].event.record).toBe("SLOW");
    expect(seen.map(({ sequence }) => sequence)).toEqual(seen.map((_, n) => n + 1));
    expect(new Set(seen.map((raw) => raw.event.record)).size).toBe(22);
  });

  test("writes that wait together share a commit, and one that fails takes no other with it", async () => {
    const [store] = newStores({});
    const twin = () =>
      store.write((transaction) => transaction.append(event(9, { id: "E1", payload: "private" })));
    const calls = [add(store, "A"), twin(), add(store, "B"), twin()];
    expect(await outcomes(calls)).toEqual(["done", "storage", "done", "storage"]);
    expect(await outcomes([twin(), add(store, "C")])).toEqual(["storage", "done"]);
    expect(await found(store)).toEqual(["A", "B", "C"]);
    expect(inspect(await calls[1].catch((error) => error))).not.toMatch(/private|E1/);
    expect((await store.check()).filter(({ ok }) => !ok)).toEqual([]);
  });

  test("a wait for another writer or for a connection ends as busy, and reads go on", async () => {
    const [holder, other, narrow] = newStores(
      { busyWaitMs: 50 },
      { busyWaitMs: 50 },
      { busyWaitMs: 50, connections: 1 },
    );
    const finish = await heldWrite(holder, "A");
    expect(await outcomes([add(holder, "B"), add(other, "C")])).toEqual(["busy", "busy"]);
    expect(await found(other)).toEqual([]);
    await finish();
    expect(await narrow.read(() => outcomes([found(narrow)]))).toEqual(["busy"]);
    expect(await found(narrow)).toEqual(["A"]);
  });

  test("a process that froze loses the workspace's lock, and its write", async () => {
    const [frozen, other] = newStores({ silenceMs: 500 }, {});
    const finish = await heldWrite(frozen, "LOST");
    await add(other, "KEPT");
    expect(await outcomes([finish()])).toEqual(["unreachable"]);
    expect(await found(frozen)).toEqual(["KEPT"]);
  });

  test("connections that are ended, idle or busy, are replaced", async () => {
    const [store] = newStores({});
    const terminate = () => sql(shared.url, `SELECT pg_terminate_backend(pid, 5000) ${OTHERS}`);
    await Promise.all([add(store, "A"), found(store), found(store)]);
    await terminate();
    const finish = await heldWrite(store, "LOST");
    const reading = store.read(async (snapshot) => (await terminate()) && snapshot.record("A"));
    expect(await outcomes([reading])).toEqual(["unreachable"]);
    expect(await outcomes([finish()])).toEqual(["unreachable"]);
    await add(store, "B");
    expect(await found(store)).toEqual(["A", "B"]);
  });

  test("1,000 callers at once use no more connections than were allowed", async () => {
    const url = `${shared.url}?application_name=counted`;
    const database = connect(url, { connections: 6 });
    const store = database.storeOf(shared.newWorkspace());
    const backends = new Set();
    const calls = [
      () => found(store),
      () => store.read((snapshot) => snapshot.head()),
      (n) => store.write((transaction) => file(transaction, `R${n}`, { words: { w: 1 } })),
      async () => backends.add((await database.query("SELECT pg_backend_pid() AS pid"))[0].pid),
    ];
    await Promise.all(Array.from({ length: 1000 }, (_, n) => calls[n % 4](n)));
    const open = await sql(shared.url, "SELECT pid FROM pg_stat_activity WHERE application_name = 'counted'");
    expect(new Set([...backends, ...open.map(({ pid }) => pid)]).size).toBe(6);
    expect(await found(store)).toHaveLength(250);
  });

  test("after a backup is restored and written to, no cache shows what was lost", async () => {
    const [store, other] = newStores({}, {});
    const tables = ["heads", "events", "records", "facets", "tallies", "postings", "document_pages"];
    const each = (statement) => sql(shared.url, tables.map(statement).join(";"));
    await add(store, "OLD");
    await each((table) => `CREATE TABLE saved_${table} AS TABLE ${table}`);
    await store.write((transaction) =>
      file(transaction, "LOST", { words: { w: 1 }, length: 9, facet: { kind: "lost" } }),
    );
    expect(await found(store)).toEqual(["OLD", "LOST"]);
    await each((table) => `DELETE FROM ${table}; INSERT INTO ${table} TABLE saved_${table}`);
    await other.write((transaction) =>
      file(transaction, "HIDDEN", { words: { w: 1 }, facet: { audience: ["agent:bob"] } }),
    );
    expect(await found(store)).toEqual(["OLD"]);
    await add(store, "NEW");
    expect(await found(other)).toEqual(["OLD", "NEW"]);
    expect(await other.read((snapshot) => snapshot.corpus(all))).toMatchObject({ count: 2, meanLength: 1 });
  });

  test("an id that no index can hold is refused by name", async () => {
    const [store] = newStores({});
    expect(await outcomes([add(store, LONG)])).toEqual(["over_limit"]);
  });

  test("a transaction cannot be used after its end", async () => {
    const [store] = newStores({});
    const kept = await store.read(async (snapshot) => snapshot);
    await expect(kept.record("A")).rejects.toThrow("after its end");
    await expect(kept.corpus(all)).rejects.toThrow("after its end");
  });

  test("processes that start together migrate once, and all stop once a newer release has", async () => {
    const url = await newDatabase();
    const databases = [1, 2, 3, 4].map(() => connect(url));
    await Promise.all(databases.map((database) => database.prepare()));
    expect(
      await databases[0].query("SELECT count(*) AS members FROM members WHERE workspace = $1", "a"),
    ).toEqual([{ members: 0 }]);
    const store = databases[0].storeOf("a");
    await add(store, "A");
    expect(await sql(url, "SELECT FROM pg_extension WHERE extname = 'vector'")).toEqual([]);
    await Promise.all(
      databases.map((database, n) =>
        database.storeOf(`w${n}`).write((transaction) => STEPS.upkeep(transaction, "space")),
      ),
    );

    await sql(
      url,
      "UPDATE schema_versions SET store = store + 1; ALTER TABLE events ADD later text DEFAULT 'kept'",
    );
    const calls = [found(store), add(store, "B"), found(databases[1].storeOf("new")), databases[2].prepare()];
    expect(await outcomes(calls)).toEqual(calls.map(() => "newer_format"));
    expect(await store.rawEvents(0, 9)).toMatchObject([{ event: { record: "A", later: "kept" } }]);
  });

  test("a database that is not UTF-8 is refused", async () => {
    const url = await newDatabase("ENCODING 'LATIN1' TEMPLATE template0");
    await expect(connect(url).prepare()).rejects.toThrow(/LATIN1.*UTF8/);
  });

  test("no failure shows the password", async () => {
    const withUser = (user, path) => new URL(path, shared.url).href.replace("postgres@", `${user}:hunter2@`);
    const urls = [
      "hunter2",
      withUser("postgres", "/absent"),
      withUser("absent", ""),
      "postgres://u:hunter2/x@127.0.0.1/d",
    ];
    const errors = await Promise.all(
      urls.map((url) => (async () => connect(url).prepare())().catch((error) => error)),
    );
    expect(errors.map(({ code }) => code)).toEqual(["invalid_input", "storage", "storage", "invalid_input"]);
    expect(inspect(errors)).not.toContain("hunter2");
  });
});

test.skipIf(!hasPostgres)(
  "a user without pgvector has words, and a crash loses no write whatever the server's default",
  async () => {
    const cluster = await newCluster();
    await sql(
      cluster.url,
      "CREATE ROLE plain LOGIN; GRANT CREATE ON SCHEMA public TO plain; ALTER ROLE plain SET synchronous_commit = off",
    );
    const database = connect(cluster.url.replace("postgres@", "plain@"));
    await database.prepare();
    const store = database.storeOf("a");
    await expect(store.write((transaction) => STEPS.upkeep(transaction, "space"))).rejects.toThrow(
      "CREATE EXTENSION vector",
    );
    expect(await database.query("SHOW synchronous_commit")).toEqual([{ synchronous_commit: "on" }]);

    const acknowledged = [];
    const writers = [1, 2, 3].map(async (writer) => {
      for (let n = 0; ; n++)
        acknowledged.push(await add(store, `${writer} ${n}`).then(() => `${writer} ${n}`));
    });
    const ended = outcomes(writers);
    while (acknowledged.length < 10) await pause(5);
    await cluster.stop("immediate");
    expect(await ended).toEqual(writers.map(() => "unreachable"));
    expect(await outcomes([found(store), database.query("SELECT 1")])).toEqual([
      "unreachable",
      "unreachable",
    ]);
    await cluster.start();
    await add(store, "AFTER");
    expect(await found(store)).toEqual(expect.arrayContaining([...acknowledged, "AFTER"]));
    expect((await store.check()).filter(({ ok }) => !ok)).toEqual([]);
  },
);
