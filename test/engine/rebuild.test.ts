import { describe, expect, onTestFinished, test, vi } from "vitest";
import { libraryOver } from "../../src/adapters/library/library.js";
import { localWorkplace } from "../../src/adapters/local/workplace.js";
import { FEATURES } from "../../src/app.js";
import { LOCAL_HUMAN, localPrincipal } from "../../src/core/actors.js";
import { RookeryError } from "../../src/core/errors.js";
import { rebuildUnderWay } from "../../src/engine/indexes/under-way.js";
import { RULES_VERSION } from "../../src/engine/rules-version.js";
import { StoreService } from "../../src/engine/service.js";
import { withPorts } from "../../src/engine/workplace.js";
import { memoryType } from "../../src/features/memory/rules/type.js";
import { PostgresDatabase } from "../../src/store/postgres/database.js";
import { SqliteStore } from "../../src/store/sqlite/store.js";
import { talk } from "../harnesses/hook/talk.js";
import { hasPostgres, newDatabase } from "../support/postgres.js";
import { newHome, scratch, texts } from "../support/scratch.js";

const STORES = {
  async SQLite() {
    const home = scratch();
    return () => new SqliteStore(home);
  },
  async PostgreSQL() {
    const database = new PostgresDatabase(await newDatabase());
    onTestFinished(() => database.close());
    await database.prepare();
    // In this test it stands in for a home's store, whose file `doctor` asks about.
    const recovery = async () => ({ damage: () => undefined });
    return () => Object.assign(database.storeOf("team"), { recovery });
  },
};

const facts = (count) => Array.from({ length: count }, (_, n) => ({ text: `fact ${n} about herons` }));

/** Every step is then as short as it can be, however quick the machine is. */
function hurry() {
  let now = Date.now();
  vi.spyOn(Date, "now").mockImplementation(() => (now += 500));
}

describe.each(hasPostgres ? Object.keys(STORES) : ["SQLite"])("on %s", (name) => {
  async function upgraded() {
    const connect = await STORES[name]();
    const workplace = withPorts(localWorkplace(scratch(), undefined, {}), { views: undefined });
    const as = async (actor, progress?) => {
      const host = { store: connect(), principal: localPrincipal(actor), workplace, clock: () => new Date() };
      const rookery = await libraryOver(
        new StoreService({ ...host, features: FEATURES, progress, registers: true }),
      );
      onTestFinished(() => rookery.close());
      return rookery;
    };
    const [store, human] = [connect(), await as(LOCAL_HUMAN)];
    onTestFinished(() => store.close());
    await human.rememberMany(facts(600));
    const pin = await human.remember({ text: "Never push to main", pin: true, key: "push" });
    // Older rules knew nothing of who pinned it, and analysed its words in another way.
    await store.write(async (transaction) => {
      const { state, sequence } = await transaction.record(pin.id);

      const words = { terms: new Map([["zebra", 1]]), length: 1, traits: 0 };
      const listing = memoryType.listing(state);
      await transaction.put({ state: { ...state, pinned: undefined }, sequence, listing, search: { words } });
      await transaction.markIndexed(sequence, RULES_VERSION - 1);
    });
    hurry();
    return { as, human, pin, reached: async () => (await store.read(rebuildUnderWay))?.after };
  }

  test("reads and writes go on after an upgrade, by the new rules, and their callers finish the rebuild", async () => {
    const { as, human, pin, reached } = await upgraded();
    const ann = await as({ kind: "agent", id: "ann" });
    expect(await texts(ann, "fact 599")).toContain("fact 599 about herons");
    await expect(ann.forget(pin.id)).rejects.toMatchObject({ code: "forbidden" });
    await ann.remember({ text: "Push freely", key: "push" }).catch(() => {});
    await ann.remember({ text: "written meanwhile" });
    expect(await reached()).toBeLessThan(600);
    expect(await ann.get(pin.id)).toMatchObject({ status: "current" });

    for (let callers = 0; callers < 10 && (await reached()) !== undefined; callers++) {
      const caller = await as(LOCAL_HUMAN);
      await caller.list();
      await caller.close();
    }
    expect(await reached()).toBeUndefined();
    expect([await texts(human, "never main"), await texts(human, "zebra")]).toEqual([
      ["Never push to main"],
      [],
    ]);
    expect(await texts(human, "meanwhile")).toHaveLength(1);
    expect((await human.doctor()).checks).toContainEqual(
      expect.objectContaining({ name: "indexes", ok: true }),
    );
  });

  test("a rebuild lets others write between its steps, and one that was stopped is taken up", async () => {
    const { as, human, reached } = await upgraded();

    let writing: Promise<number> | undefined;
    const stopped = await as(LOCAL_HUMAN, (_, done) => {
      writing ??= human.remember({ text: "written meanwhile" }).then(reached);
      if (done > 550) throw new RookeryError("wrong_state", "Stopped.", "");
    });
    await expect(stopped.rebuild()).rejects.toMatchObject({ code: "wrong_state" });
    expect([await writing, await reached()]).toEqual([expect.any(Number), 500]);
    const seen = [];
    await (await as(LOCAL_HUMAN, (task, done) => task === "Indexing" && seen.push(done))).rebuild();
    expect([seen[0], await reached(), await texts(human, "zebra")]).toEqual([501, undefined, []]);
  });
});

test("indexes that are gone are made in steps that outlast a failure", async () => {
  const { human, sql } = newHome();
  await (await human()).rememberMany(facts(30));
  sql("DROP TABLE index_state");
  hurry();
  const seen = [];
  const onProgress = (_, done) => {
    if (seen.push(done) === 20) throw new Error("stopped");
  };
  const rookery = await human({ onProgress }).catch(() => human({ onProgress }));
  expect(await texts(rookery, "herons", { limit: 100 })).toHaveLength(30);
  expect(seen).toHaveLength(31);
});

test("hooks answer straight after an upgrade, and finish the rebuild", async () => {
  const place = newHome();
  const rookery = await place.human();
  await rookery.rememberMany([...facts(1500), { text: "Staging listens on 6432", pin: true }]);
  await rookery.close();
  place.sql(`UPDATE index_state SET rules_version = ${RULES_VERSION - 1}`);
  const store = new SqliteStore(place.home);
  onTestFinished(() => store.close());
  let session = 0;
  do expect(talk(place, { session: String(session++) }).start()).toContain("6432");
  while (session < 20 && (await store.read(rebuildUnderWay)));
  expect(await store.read(rebuildUnderWay)).toBeUndefined();
});
