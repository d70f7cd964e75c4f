import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { localPrincipal } from "../../src/core/actors.js";

export const [ann, bob] = ["ann", "bob"].map((id) => localPrincipal({ kind: "agent", id }));
export const all = { reader: ann, types: ["thing"] };

/** Too varied to be compressed into an index entry. */
export const LONG = Array.from({ length: 3000 }, (_, at) =>
  String.fromCodePoint(0x4e00 + ((at * at * 7919) % 20_011)),
).join("");

export function event(counter, fields = {}) {
  return {
    id: `E${counter}`,
    type: "thing.made",
    format: 1,
    workspace: "local",
    record: `R${counter}`,
    version: 1,
    actor: ann.actor,
    time: "2026-01-01T00:00:00.000Z",
    origin: "elsewhere",
    counter,
    clock: `${String(counter).padStart(15, "0")}-000000`,
    payload: { n: counter },
    ...fields,
  };
}

/** Appends an event for a record and files the record. */
export async function file(transaction, id, entry) {
  const { facet = {}, words, length, traits, search = {}, ...listing } = entry;
  const { sequence: last } = await transaction.head();
  const sequence = await transaction.append(event(last + 1, { record: id }));
  const terms = new Map(Object.entries(words ?? {}));
  await transaction.put({
    state: { id, type: "thing", version: 1, updatedAt: "" },
    listing: {
      facet: { type: "thing", audience: ["workspace"], ...facet },
      status: "current",
      at: 0,
      ...listing,
    },
    sequence,
    search:
      search === null
        ? undefined
        : { ...search, words: words && { terms, length: length ?? terms.size, traits } },
  });
}

export const ids = (records) => records.map((record) => record.state.id);

export async function holders(snapshot, term, filter = {}, lookup = "postings") {
  const { documents, counts } = await (await snapshot.corpus({ ...all, ...filter }))[lookup](term);
  return Object.fromEntries(
    ids(await snapshot.documents([...documents])).map((id, index) => [id, counts[index]]),
  );
}

/**
 * What every store must do. `newWorkspace` gives a function that opens another connection to one new,
 * empty workspace each time it is called, and closes them all after the test. `beyondReach` is what its
 * `scrub` always names.
 */
export function storeContract(name, newWorkspace, beyondReach = []) {
  async function ready() {
    const connect = await newWorkspace();
    const store = await connect();
    await store.write((transaction) => transaction.resetIndexes(1));
    return { store, connect };
  }

  describe(`${name}: the log`, () => {
    test("starts empty, with an origin that lasts", async () => {
      const connect = await newWorkspace();
      const head = await (await connect()).read((snapshot) => snapshot.head());
      expect(head).toMatchObject({ sequence: 0, counter: 0, indexed: 0, rulesVersion: 0 });
      expect(head.origin).toMatch(/^[0-9A-Z]{26}$/);
      expect(await (await connect()).read((snapshot) => snapshot.head())).toEqual(head);
    });

    test("gives events back exactly, in order of arrival", async () => {
      const { store } = await ready();
      const odd = "a\0b \ud800 '); DROP TABLE events; -- 🐦";
      const events = [
        event(2, {
          payload: { odd },
          source: { branch: odd },
          idempotency: { key: odd, request: "r", result: [odd] },
        }),
        event(1, { record: "R2", type: "thing.changed", format: 2 }),
      ];
      await store.write(async (transaction) => {
        for (const one of events) await transaction.append(one);
      });
      const raw = await store.rawEvents(0, 10);
      expect(raw.map((one) => one.event)).toEqual(events);
      await store.read(async (snapshot) => {
        expect(await snapshot.events(raw[0].sequence, 10)).toEqual([raw[1]]);
        expect(await snapshot.events(0, 1)).toEqual([raw[0]]);
        expect(await snapshot.eventsOf("R2")).toEqual(raw);
        expect(await snapshot.sequencesOf([events[1].id, "other"])).toEqual(
          new Map([[events[1].id, raw[1].sequence]]),
        );
        expect(await snapshot.recordsWithEvents(["R2", "other"])).toEqual(new Set(["R2"]));
        expect(await snapshot.eventTypes()).toEqual([
          { type: "thing.changed", format: 2 },
          { type: "thing.made", format: 1 },
        ]);
      });
    });

    test("the head has the highest clock of any origin, and its own origin's counter", async () => {
      const { store } = await ready();
      await store.write((transaction) => transaction.append(event(9)));
      await store.write(async (transaction) =>
        transaction.append(event(2, { origin: (await transaction.head()).origin })),
      );
      expect(await store.read((snapshot) => snapshot.head())).toMatchObject({
        counter: 2,
        clock: event(9).clock,
      });
    });

    test("refuses a second event with one id, but not one that a copy of the home numbered alike", async () => {
      const { store } = await ready();
      await store.write((transaction) => transaction.append(event(1)));
      const append = (one) => store.write((transaction) => transaction.append(one));
      await expect(append(event(2, { id: "E1" }))).rejects.toMatchObject({ code: "storage" });
      await append(event(1, { id: "E2" }));
      expect(await store.rawEvents(0, 10)).toHaveLength(2);
    });

    test("a receipt belongs to its actor", async () => {
      const { store } = await ready();
      const receipt = { key: "k", request: "r", result: { id: "x" } };
      await store.write(async (transaction) =>
        transaction.attachReceipt(await transaction.append(event(1)), receipt),
      );
      await store.read(async (snapshot) => {
        expect(await snapshot.receipt(ann.actor, "k")).toEqual(receipt);
        expect(await snapshot.receipt(bob.actor, "k")).toBeUndefined();
        expect(await snapshot.receipt({ kind: "human", id: "ann" }, "k")).toBeUndefined();
      });
    });

    test("a long or odd key is told from one that differs only at its end", async () => {
      const { store } = await ready();
      const keys = [`${LONG}a`, `${LONG}b`, "k", "k\0a", "k\0b", "k\ud800", "k\ud801"];
      await store.write(async (transaction) => {
        for (const [n, key] of keys.entries())
          await transaction.append(event(n + 1, { idempotency: { key, request: "r", result: n } }));
      });
      for (const [n, key] of keys.entries())
        expect(await store.read((snapshot) => snapshot.receipt(ann.actor, key))).toEqual({
          key,
          request: "r",
          result: n,
        });
    });

    test("blanking clears one record's payloads and request digests", async () => {
      const { store } = await ready();
      await store.write(async (transaction) => {
        await transaction.append(event(1, { idempotency: { key: "k", request: "r", result: 1 } }));
        await transaction.append(event(2));
        await transaction.append(event(3, { record: "R1", type: "thing.purged" }));
        await transaction.blank("R1", "thing.purged");
      });
      expect(await store.scrub("R1", "thing.purged")).toEqual(beyondReach);
      const events = (await store.rawEvents(0, 10)).map((raw) => raw.event);
      expect(events.map((one) => one.payload)).toEqual([null, { n: 2 }, { n: 3 }]);
      expect(events[0].idempotency).toEqual({ key: "k", request: null, result: 1 });
    });
  });

  describe(`${name}: transactions`, () => {
    test("a throw leaves nothing, also of what the transaction had read back", async () => {
      const { store } = await ready();
      const failing = store.write(async (transaction) => {
        await file(transaction, "GONE", { words: { w: 1 }, facet: { kind: "first" } });
        expect(await holders(transaction, "w")).toEqual({ GONE: 1 });
        throw new Error("changed my mind");
      });
      await expect(failing).rejects.toThrow("changed my mind");
      await store.write((transaction) =>
        file(transaction, "KEPT", { words: { w: 2 }, facet: { kind: "second" } }),
      );
      expect(await store.rawEvents(0, 10)).toHaveLength(1);
      expect(await store.read((snapshot) => holders(snapshot, "w", { kinds: ["second"] }))).toEqual({
        KEPT: 2,
      });
    });

    test("writers on several connections take turns", async () => {
      const { store, connect } = await ready();
      const stores = [store, await connect(), await connect()];
      const writes = Array.from({ length: 30 }, (_, n) =>
        stores[n % 3].write(async (transaction) => {
          const { origin, counter } = await transaction.head();
          await new Promise((resolve) => setImmediate(resolve));
          await transaction.append(event(counter + 1, { origin }));
        }),
      );
      await Promise.all(writes);
      expect((await store.rawEvents(0, 99)).map((raw) => raw.event.counter)).toEqual(
        writes.map((_, n) => n + 1),
      );
    });

    test("a read keeps its view while another connection writes, and the next read sees the write", async () => {
      const { store, connect } = await ready();
      const other = await connect();
      await store.read(async (snapshot) => {
        await snapshot.head();
        await other.write((transaction) => file(transaction, "NEW", { words: { w: 1 } }));
        expect(await snapshot.count(all)).toBe(0);
        expect(await holders(snapshot, "w")).toEqual({});
      });
      expect(await store.read((snapshot) => holders(snapshot, "w"))).toEqual({ NEW: 1 });
    });

    test("a reset empties the indexes for every connection, and keeps the log", async () => {
      const { store, connect } = await ready();
      await store.write((transaction) =>
        file(transaction, "OLD", { words: { w: 1 }, facet: { audience: ["agent:bob"] } }),
      );
      expect(await store.read((snapshot) => holders(snapshot, "w"))).toEqual({});
      await (await connect()).write(async (transaction) => {
        await transaction.resetIndexes(7);
        await file(transaction, "NEW", { words: { w: 3 } });
        await transaction.markIndexed(2);
      });
      await store.read(async (snapshot) => {
        expect(await snapshot.head()).toMatchObject({ rulesVersion: 7, indexed: 2, sequence: 2 });
        expect(await snapshot.census()).toEqual({ records: 1, documents: 1, postings: 1 });
        expect(await holders(snapshot, "w")).toEqual({ NEW: 3 });
      });
      expect((await store.check()).filter((check) => !check.ok)).toEqual([]);
    });
  });

  describe(`${name}: records`, () => {
    test("queries filter before they cut, and count the same", async () => {
      const { store } = await ready();
      await store.write(async (transaction) => {
        await file(transaction, "AAAA0123456789", {
          at: 1,
          pinned: true,
          due: 9,
          facet: { kind: "k", author: "agent:ann" },
        });
        await file(transaction, "AAAB", { at: 2, due: 5, digest: "d", facet: { project: "p" } });
        await file(transaction, "C", { at: 2, status: "old", successor: "AAAB" });
        await file(transaction, "HIDDEN", {
          at: 3,
          pinned: true,
          digest: "d",
          facet: { audience: ["agent:bob"] },
        });
      });
      const cases = [
        [{}, ["C", "AAAB", "AAAA0123456789"]],
        [{ reader: bob, pinned: true }, ["HIDDEN", "AAAA0123456789"]],
        [{ types: ["other"] }, []],
        [{ kinds: ["k"] }, ["AAAA0123456789"]],
        [{ author: "agent:ann" }, ["AAAA0123456789"]],
        [{ projects: ["p"] }, ["AAAB"]],
        [{ projects: [null], statuses: ["current"] }, ["AAAA0123456789"]],
        [{ dueBy: 9 }, ["AAAB", "AAAA0123456789"]],
        [{ dueBy: 8 }, ["AAAB"]],
        [{ digest: "d" }, ["AAAB"]],
        [{ successor: "AAAB" }, ["C"]],
        [{ idLike: "AAA" }, ["AAAB", "AAAA0123456789"]],
        [{ idLike: "0123456789" }, ["AAAA0123456789"]],
        [{ idLike: "HIDDEN" }, []],
      ] as const;
      await store.read(async (snapshot) => {
        for (const [query, expected] of cases) {
          expect(ids(await snapshot.records({ ...all, ...query }))).toEqual(expected);
          expect(ids(await snapshot.records({ ...all, ...query }, 1))).toEqual(expected.slice(0, 1));
          expect(await snapshot.count({ ...all, ...query })).toBe(expected.length);
        }
        const [first, second] = await snapshot.records(all);
        expect(
          ids(await snapshot.records({ ...all, after: { place: first.at, number: first.number } })),
        ).toEqual(["AAAB", "AAAA0123456789"]);
        expect(
          ids(await snapshot.records({ ...all, dueBy: 99, after: { place: 5, number: second.number } })),
        ).toEqual(["AAAA0123456789"]);

        const changes = await snapshot.changes(all, 1, 10);
        expect(changes.map((raw) => raw.event.record)).toEqual(["AAAB", "C"]);
        expect(await snapshot.watermark(all)).toBe(changes[1].sequence);
        expect(await snapshot.changesBefore(all, changes[1].sequence + 1, 2, [])).toEqual(
          changes.toReversed(),
        );
        expect(await snapshot.changesBefore(all, changes[1].sequence, 1, [])).toEqual([changes[0]]);
      });
    });

    test("work is found by holder, parent and time, and ranked lowest first across pages", async () => {
      const { store } = await ready();
      await store.write(async (transaction) => {
        await file(transaction, "A", { rank: 8e15, parent: "P", facet: { holders: ["pool"] } });
        await file(transaction, "B", { rank: 2, until: 10, facet: { holders: ["pool", "agent:ann"] } });
        await file(transaction, "C", { rank: 2, until: 20, parent: "P", facet: { holders: ["agent:ann"] } });
        await file(transaction, "UNRANKED", {});
        const facet = { holders: ["pool"], audience: ["agent:bob"] };
        await file(transaction, "HIDDEN", { rank: 1, until: 20, parent: "P", facet });
      });
      await store.read(async (snapshot) => {
        const after = { place: 2, number: (await snapshot.record("B")).number };
        const cases = [
          [{ holders: ["pool"] }, ["B", "A"]],
          [{ holders: ["agent:bob", "agent:ann"] }, ["C", "B"]],
          [{ holders: ["agent:ann"], exceptHolder: "pool" }, ["C"]],
          [{ parent: "P" }, ["C", "A"]],
          [{ liveAt: 9 }, ["C", "B"]],
          [{ liveAt: 10 }, ["C"]],
          [{ freeAt: 10 }, ["UNRANKED", "B", "A"]],
          [{ ranked: true }, ["B", "C", "A"]],
          [{ ranked: true, after }, ["C", "A"]],
        ] as const;
        for (const [query, expected] of cases) {
          expect(ids(await snapshot.records({ ...all, ...query }))).toEqual(expected);
          expect(ids(await snapshot.records({ ...all, ...query }, 1))).toEqual(expected.slice(0, 1));
          expect(await snapshot.count({ ...all, ...query })).toBe(expected.length);
        }
      });
    });

    test("counts equal what is there, through moves, removals and writes that fail", async () => {
      const { store } = await ready();
      const step = fc.record({
        id: fc.constantFrom("A", "B", "C"),
        kind: fc.constantFrom("x", "y"),
        status: fc.constantFrom("open", "done", undefined),
      });
      const expectCounts = async (snapshot) => {
        for (const kinds of [undefined, ["x"]])
          for (const statuses of [undefined, ["open"], ["done"]]) {
            const query = { ...all, kinds, statuses };
            expect(await snapshot.count(query)).toBe((await snapshot.records(query)).length);
          }
      };
      const failure = new Error("changed my mind");
      await fc.assert(
        fc.asyncProperty(fc.array(step), fc.boolean(), fc.boolean(), async (steps, looks, fails) => {
          const writing = store.write(async (transaction) => {
            for (const { id, kind, status } of steps)
              await (status ? file(transaction, id, { status, facet: { kind } }) : transaction.remove(id));
            if (looks) await expectCounts(transaction);
            if (fails) throw failure;
          });
          expect(await writing.catch(({ message }) => message)).toBe(fails ? failure.message : undefined);
          await store.read(expectCounts);
        }),
        { numRuns: 40 },
      );
    });

    test("it tells which facets a record entered, left or changed in", async () => {
      const { store } = await ready();
      for (const [id, kind] of [
        ["A", "still"],
        ["B", "left"],
        ["C", "changed"],
        ["B", "entered"],
        ["C", "changed"],
      ])
        await store.write((transaction) =>
          file(transaction, id, { facet: { kind, audience: ["agent:bob"] } }),
        );
      const after = async (sequence) =>
        (await store.read((snapshot) => snapshot.facetsChangedAfter(sequence)))
          .map(({ kind }) => kind)
          .toSorted();
      expect(await after(3)).toEqual(["changed", "entered", "left"]);
      expect([await after(4), await after(5)]).toEqual([["changed"], []]);
    });

    test("changes skip types before they cut, and an actor's last write is among selected records", async () => {
      const { store } = await ready();
      const time = (day) => `2026-01-0${day}T00:00:00.000Z`;
      await store.write(async (transaction) => {
        await file(transaction, "A", {});
        await file(transaction, "HIDDEN", { facet: { audience: ["agent:bob"] } });
        await transaction.append(event(3, { record: "A", time: time(3), type: "thing.renewed" }));
        await transaction.append(event(4, { record: "A", time: time(4), actor: bob.actor }));
        await transaction.append(event(5, { record: "HIDDEN", time: time(5) }));
      });
      await store.read(async (snapshot) => {
        const next = async (skip) => (await snapshot.changes(all, 1, 1, skip)).map((raw) => raw.event.id);
        expect([await next([]), await next(["thing.renewed"])]).toEqual([["E3"], ["E4"]]);
        expect(await snapshot.lastWrite(all, ann.actor)).toBe(time(3));
        expect(await snapshot.lastWrite({ ...all, reader: bob }, ann.actor)).toBe(time(5));
        expect(await snapshot.lastWrite(all, { kind: "human", id: "ann" })).toBeUndefined();
      });
    });

    test("neighbours are found by position within one slot", async () => {
      const { store } = await ready();
      await store.write(async (transaction) => {
        for (const position of ["3", "1", "5", "7"])
          await file(transaction, `P${position}`, { slot: { name: "s", position } });
        await file(transaction, "OTHER", { slot: { name: "t", position: "4" } });
        const around = async (position) => {
          const { before, after } = await transaction.neighbours({ name: "s", position });
          return [before?.state.id, after?.state.id];
        };
        expect(await around("5")).toEqual(["P3", "P7"]);
        expect(await around("1")).toEqual([undefined, "P3"]);
      });
    });
  });

  describe(`${name}: removal`, () => {
    const linked = (position, words) => ({ words, slot: { name: "s", position }, search: { thread: "t" } });

    test("a record leaves every index, for every connection, and its events stay", async () => {
      const { store, connect } = await ready();
      const other = await connect();
      await store.write(async (transaction) => {
        await file(transaction, "A", linked("1", { w: 1 }));
        await file(transaction, "GONE", linked("2", { w: 2, own: 1 }));
        await file(transaction, "B", linked("3", { w: 3 }));
      });
      expect(await other.read((snapshot) => holders(snapshot, "own"))).toEqual({ GONE: 1 });

      const expectGone = async (snapshot) => {
        expect(await snapshot.record("GONE")).toBeUndefined();
        const records = await snapshot.records(all);
        expect(ids(records)).toEqual(["B", "A"]);
        expect((await snapshot.neighbours({ name: "s", position: "3" })).before.state.id).toBe("A");
        expect([await holders(snapshot, "w"), await holders(snapshot, "own")]).toEqual([{ A: 1, B: 3 }, {}]);
        expect((await snapshot.corpus(all)).next[records[1].number]).toBe(records[0].number);
        expect(await snapshot.census()).toEqual({ records: 2, documents: 2, postings: 2 });
        expect(await snapshot.eventsOf("GONE")).toHaveLength(1);
      };
      await store.write(async (transaction) => {
        await transaction.remove("GONE");
        await expectGone(transaction);
      });
      await other.read(expectGone);
    });

    test("a later record inherits nothing, also within one transaction, and the id can be used again", async () => {
      const { store } = await ready();
      await store.write((transaction) => file(transaction, "A", { words: { stored: 1 } }));
      await store.write(async (transaction) => {
        await transaction.remove("A");
        await file(transaction, "B", { words: { pending: 1 } });
        await transaction.remove("B");
        await file(transaction, "C", { words: { w: 1 } });
        await file(transaction, "A", { words: { w: 2 } });
      });
      await store.read(async (snapshot) => {
        expect([await holders(snapshot, "stored"), await holders(snapshot, "pending")]).toEqual([{}, {}]);
        expect(await holders(snapshot, "w")).toEqual({ A: 2, C: 1 });
        expect(await snapshot.census()).toEqual({ records: 2, documents: 2, postings: 2 });
      });
    });

    test("an unknown id removes nothing, and a throw takes a removal back", async () => {
      const { store } = await ready();
      await store.write((transaction) => file(transaction, "KEPT", { words: { w: 1 } }));
      await store.write((transaction) => transaction.remove("KEP"));
      const failing = store.write(async (transaction) => {
        await transaction.remove("KEPT");
        expect(await holders(transaction, "w")).toEqual({});
        throw new Error("changed my mind");
      });
      await expect(failing).rejects.toThrow("changed my mind");
      expect(await store.read((snapshot) => holders(snapshot, "w"))).toEqual({ KEPT: 1 });
    });
  });

  describe(`${name}: search`, () => {
    test("a corpus holds only what passes its filter", async () => {
      const { store } = await ready();
      await store.write(async (transaction) => {
        await file(transaction, "OLD", { at: 10, words: { w: 1 }, search: { until: 20 } });
        await file(transaction, "NEW", { at: 20, words: { w: 2, tag: 1, wide: 1 } });
        await file(transaction, "HIDDEN", {
          at: 20,
          words: { w: 1, wider: 1 },
          facet: { audience: ["agent:bob"] },
        });
        await file(transaction, "LATE", { at: 30, words: { w: 300, wide: 2, widest: 3 } });
      });
      await store.read(async (snapshot) => {
        expect(await snapshot.corpus(all)).toMatchObject({ count: 2, meanLength: 3 });
        expect(await holders(snapshot, "w")).toEqual({ NEW: 2, LATE: 255 });
        expect(await holders(snapshot, "w", { asOf: 19 })).toEqual({ OLD: 1 });
        expect(await holders(snapshot, "w", { asOf: 20 })).toEqual({ NEW: 2 });
        expect(await holders(snapshot, "w", { since: 21 })).toEqual({ LATE: 255 });
        expect(await holders(snapshot, "w", { until: 29 })).toEqual({ NEW: 2 });
        expect(await holders(snapshot, "w", { required: ["tag", "wide"] })).toEqual({ NEW: 2 });
        expect(await holders(snapshot, "w", { ended: true })).toEqual({ OLD: 1, NEW: 2, LATE: 255 });
        expect(await holders(snapshot, ["tag", "wider", "widest"], {}, "anyOf")).toEqual({ NEW: 1, LATE: 3 });
        expect(await Promise.all(["wi", "tag"].map((await snapshot.corpus(all)).hasTermsFrom))).toEqual([
          true,
          false,
        ]);
        expect(await (await snapshot.corpus(all)).estimate("w")).toBe(4);
        expect(await holders(snapshot, "w", {}, "completions")).toEqual({ NEW: 1, LATE: 5 });
        const without = [(await snapshot.record("NEW")).number];
        expect(await holders(snapshot, "w", { without })).toEqual({ LATE: 255 });
        expect(await snapshot.corpus({ ...all, without })).toMatchObject({ count: 1 });
        expect(await snapshot.corpus(all)).toMatchObject({ count: 2 });
      });
    });

    test("terms may be of any length, and are compared by their bytes", async () => {
      const { store } = await ready();
      await store.write(async (transaction) => {
        await file(transaction, "A", { words: { [`${LONG}a`]: 1, eB: 1 } });
        await file(transaction, "B", { words: { [`${LONG}b`]: 2, é: 1, Ea: 1 } });
      });
      await store.read(async (snapshot) => {
        expect(await holders(snapshot, `${LONG}a`)).toEqual({ A: 1 });
        expect(await holders(snapshot, LONG)).toEqual({});
        expect(await holders(snapshot, LONG, {}, "completions")).toEqual({ A: 1, B: 2 });
        expect(await holders(snapshot, `${LONG}a`, {}, "completions")).toEqual({});
        expect(await holders(snapshot, "e", {}, "completions")).toEqual({ A: 1 });
      });
    });

    test("words are kept, replaced or removed as a record is filed again", async () => {
      const { store } = await ready();
      const after = (entry) =>
        store.write(async (transaction) => {
          await file(transaction, "A", entry);
          return [await holders(transaction, "one"), await holders(transaction, "two")];
        });
      await store.write((transaction) => file(transaction, "B", { words: { one: 1 } }));
      expect(await after({ words: { one: 2 } })).toEqual([{ A: 2, B: 1 }, {}]);
      expect(await after({})).toEqual([{ A: 2, B: 1 }, {}]);
      expect(await after({ words: { two: 1 } })).toEqual([{ B: 1 }, { A: 1 }]);
      expect(await after({ search: null })).toEqual([{ B: 1 }, {}]);
      expect(await store.read((snapshot) => snapshot.census())).toEqual({
        records: 2,
        documents: 1,
        postings: 1,
      });
    });

    test("a thread links its visible documents in order of arrival", async () => {
      const { store } = await ready();
      await store.write(async (transaction) => {
        await file(transaction, "A", { words: { w: 1 }, search: { thread: "t" } });
        await file(transaction, "HIDDEN", {
          words: { w: 1 },
          search: { thread: "t" },
          facet: { audience: ["agent:bob"] },
        });
        await file(transaction, "OTHER", { words: { w: 1 }, search: { thread: "u" } });
        await file(transaction, "B", { words: { w: 1 }, search: { thread: "t" } });
        const [a, other, b] = await Promise.all(
          ["A", "OTHER", "B"].map(async (id) => (await transaction.record(id)).number),
        );
        const corpus = await transaction.corpus(all);
        expect([corpus.previous[a], corpus.next[a], corpus.previous[b], corpus.next[other]]).toEqual([
          0,
          b,
          a,
          0,
        ]);
        expect(corpus.threadLengths[corpus.threads[a]]).toBe(2);
      });
    });
  });

  describe(`${name}: vectors`, () => {
    const space = { model: "m", dimensions: 100 };
    const vectorOf = (seed) => {
      const values = Float32Array.from({ length: 100 }, (_, at) => Math.sin(seed * 7919 * (at + 1) ** 2));
      return values.map((value) => value / Math.hypot(...values));
    };
    const embed = async (transaction, id, ...seeds) =>
      transaction.putVectors(await transaction.record(id), `of ${id}`, seeds.map(vectorOf));
    async function nearest(snapshot, seed, count = 3) {
      const found = await (await snapshot.corpus(all)).nearest(vectorOf(seed), count);
      return Object.fromEntries(
        ids(await snapshot.documents([...found.keys()])).map((id, at) => [id, [...found.values()][at]]),
      );
    }
    const unembedded = async (snapshot) =>
      ids(await snapshot.documents((await (await snapshot.corpus(all)).unembedded(9)).documents));

    test("the nearest are found among those that pass the filter, by their nearest vector", async () => {
      const { store } = await ready();
      await store.write(async (transaction) => {
        await transaction.resetVectors(space);
        for (let n = 1; n <= 300; n++) {
          await file(transaction, `R${n}`, {
            words: { w: 1 },
            facet: n <= 20 ? { audience: ["agent:bob"] } : {},
          });
          await embed(transaction, `R${n}`, n <= 20 ? 1290 : n, 1000 + n);
        }
      });
      const found = await store.read((snapshot) => nearest(snapshot, 1290));
      expect(Object.keys(found)).toEqual(["R290", expect.any(String), expect.any(String)]);
      for (const [id, similarity] of Object.entries(found)) {
        const exact = [0, 1000].map((more) =>
          vectorOf(more + Number(id.slice(1))).reduce(
            (sum, value, at) => sum + value * vectorOf(1290)[at],
            0,
          ),
        );
        expect(exact.some((one) => Math.abs(one - similarity) < 0.01)).toBe(true);
      }
    });

    test("vectors go with their words, for every connection, and outlast a reset of the indexes", async () => {
      const { store, connect } = await ready();
      const other = await connect();
      await store.write(async (transaction) => {
        await transaction.resetVectors(space);
        for (const id of ["A", "B", "C", "D", "NONE", "LATE"])
          await file(transaction, id, { words: { w: 1 } });
        for (const id of ["A", "B", "C", "D"]) await embed(transaction, id, 1);
        await embed(transaction, "NONE");
      });
      const state = () =>
        other.read(async (snapshot) => [
          Object.keys(await nearest(snapshot, 1, 9)).toSorted(),
          await unembedded(snapshot),
        ]);
      expect(await state()).toEqual([["A", "B", "C", "D"], ["LATE"]]);
      await store.write(async (transaction) => {
        await file(transaction, "A", {});
        await file(transaction, "D", { words: { analysed: 1 }, search: { isSameText: true } });
        await file(transaction, "B", { words: { other: 1 } });
        await transaction.remove("C");
      });
      expect(await state()).toEqual([
        ["A", "D"],
        ["LATE", "B"],
      ]);
      await store.write(async (transaction) => {
        await transaction.resetIndexes(1);
        for (const id of ["B", "A"]) await file(transaction, id, { words: { w: 1 } });
        await transaction.relinkVectors();
      });
      expect(await state()).toEqual([["A"], ["B"]]);
      const held = (id) => other.read(async (snapshot) => (await snapshot.vectorsOf(`of ${id}`)).length);
      expect([await held("A"), await held("B"), await held("C"), await held("D")]).toEqual([1, 0, 0, 0]);
      await store.write((transaction) => transaction.resetVectors({ ...space, model: "other" }));
      expect(await state()).toEqual([[], ["A", "B"]]);
    });

    test("a setting is kept", async () => {
      const { store, connect } = await ready();
      await store.write((transaction) => transaction.putSetting("a", { on: true }));
      expect(
        await (await connect()).read(async (snapshot) => [
          await snapshot.setting("a"),
          await snapshot.setting("b"),
        ]),
      ).toEqual([{ on: true }, undefined]);
    });
  });
}
