import { ulid } from "ulid";
import type { Selection } from "../../core/selection.js";
import type { Transaction } from "../port.js";
import { EventTable } from "./event-table.js";
import { FacetTable, type KnownFacets } from "./facet-table.js";
import { NO_INDEXES } from "./head.js";
import type { Lane, Lanes } from "./lanes.js";
import type { PgConnection } from "./link.js";
import type { LastPage } from "./page-table.js";
import { RecordTable } from "./record-table.js";
import { INDEX_TABLES } from "./schema.js";
import type { TableContext } from "./scope.js";
import { SearchTables } from "./search-tables.js";
import { storable } from "./text.js";
import { UsageTable } from "./usage-table.js";

/** What a process holds of a workspace. Each part is checked against a stamp in the head before it is used. */
export interface Caches {
  readonly lanes: Lanes;
  readonly facets: KnownFacets;
  readonly lastPage: LastPage;
}

/** The connection that each transaction holds. */
export const LINKS = new WeakMap<Transaction, PgConnection>();

/** Runs `work` with the port's methods, and sends all that it changed. The caller stores the head, and commits. */
export async function inSession<Result>(
  scope: TableContext,
  caches: Caches,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const { head, workspace } = scope;
  let lane: Promise<Lane> | undefined;
  // Most transactions search nothing, and so wait for no lane.
  const ownLane = (): Promise<Lane> =>
    scope.isOpen
      ? (lane ??= caches.lanes.take())
      : Promise.reject(new Error("a transaction was used after its end"));
  const newIndexes = (): [RecordTable, FacetTable, UsageTable, SearchTables] => [
    new RecordTable(scope),
    new FacetTable(scope, caches.facets),
    new UsageTable(scope),
    new SearchTables(scope, caches.lastPage, ownLane),
  ];
  const events = new EventTable(scope);
  let [records, facets, usage, search] = newIndexes();

  const admitted = async (selection: Selection): Promise<number[]> =>
    (await facets.current()).admitted(selection);
  /** For statements of the log that look at the records. */
  const joined = (selection: Selection): Promise<number[]> => {
    records.flush();
    return admitted(selection);
  };
  // These take several steps, and a caller may start the next before one is done.
  let turn: Promise<unknown> = Promise.resolve();
  const inTurn = <Done>(steps: () => Promise<Done>): Promise<Done> => {
    const done = turn.then(steps);
    turn = done.catch(() => undefined);
    return done;
  };

  const transaction: Transaction = {
    async head() {
      const { origin, counter, clock, sequence, indexed, rulesVersion } = head;
      return { workspace, origin, counter, clock, sequence, indexed, rulesVersion };
    },
    eventTypes: async () => head.types,
    events: (after, limit) => events.after(after, limit),
    eventsOf: (record) => events.ofRecord(record),
    sequencesOf: (ids) => events.sequencesOf(ids),
    recordsWithEvents: (ids) => events.recordsAmong(ids),
    receipt: (actor, key) => events.receipt(actor, key),
    changes: async (selection, after, limit, skip = []) =>
      events.inFacets(await joined(selection), after, limit, skip),
    changesBefore: async (selection, before, limit, skip) =>
      events.inFacetsBefore(await joined(selection), before, limit, skip),
    watermark: async (selection) => events.lastInFacets(await joined(selection)),
    lastWrite: async (selection, actor) => events.lastBy(actor, await joined(selection)),
    facetsChangedAfter: async (sequence) =>
      (await facets.current()).numbered(await records.facetsChangedAfter(sequence)),

    record: (id) => records.get(id),
    records: async (query, limit) => records.find(query, await admitted(query), limit),
    count: async (query) => records.count(query, await admitted(query)),
    neighbours: (slot) => records.neighbours(slot),
    usage: (ids) => usage.of(ids),

    corpus: (filter) => inTurn(async () => search.corpus(filter, await admitted(filter))),
    documents: (numbers) => records.numbered(numbers),
    async setting(name) {
      const value = new Map(head.settings).get(storable(name));
      return value === undefined ? undefined : (JSON.parse(value) as unknown);
    },
    vectorSpace: async () => head.space,
    vectorsOf: (digest) => search.vectors.withDigest(digest),
    census: () => inTurn(async () => ({ records: await records.total(), ...(await search.census()) })),

    append: (event) => inTurn(() => events.append(event)),
    attachReceipt: (sequence, receipt) => events.attachReceipt(sequence, receipt),
    blank: async (record, keep, only) => events.blank(record, keep, only),
    put: (entry) =>
      inTurn(async () => {
        const facet = await facets.numberOf(entry.listing.facet);
        await search.put(
          await records.put(entry, facet),
          entry.state.id,
          facet,
          entry.listing.at,
          entry.search,
        );
      }),
    async putSetting(name, value) {
      head.settings = [...new Map(head.settings).set(storable(name), JSON.stringify(value))];
    },
    putVectors: ({ number, state }, digest, all) =>
      inTurn(() => search.vectors.put(number, state.id, digest, all)),
    resetVectors: (space) => inTurn(() => search.vectors.reset(space)),
    relinkVectors: () =>
      inTurn(() => {
        records.flushAll();
        return search.vectors.relink();
      }),
    putUsage: (id, used) => usage.put(id, used),
    remove: (id) =>
      inTurn(async () => {
        const number = await records.remove(id);
        if (number !== undefined) await search.put(number, id, 0, 0, undefined);
      }),
    async resetIndexes(rulesVersion) {
      for (const table of INDEX_TABLES) scope.send(`DELETE FROM ${table} WHERE workspace = $1`);
      search.vectors.unlink();
      Object.assign(head, NO_INDEXES, { rulesVersion });
      [records, facets, usage, search] = newIndexes();
    },
    async renewOrigin() {
      Object.assign(head, { origin: ulid(), counter: 0 });
    },
    async markIndexed(sequence, rulesVersion = head.rulesVersion) {
      Object.assign(head, { indexed: sequence, rulesVersion });
    },
  };

  LINKS.set(transaction, scope.link);
  try {
    const result = await work(transaction);
    events.flush();
    records.flushAll();
    usage.flush();
    search.flush();
    facets.share();
    return result;
  } finally {
    scope.end();
    void lane?.then(
      (own) => {
        // A writer may have read postings that its pages did not show yet.
        if (scope.wrote) own.views.forgetPostings();
        return caches.lanes.giveBack(own);
      },
      () => undefined,
    );
  }
}
