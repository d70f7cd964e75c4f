import type { Transaction } from "../port.js";
import type { Connection } from "./connection.js";
import { EventTable } from "./event-table.js";
import { FacetTable } from "./facet-table.js";
import { Damage } from "./failures.js";
import { RecordTable } from "./record-table.js";
import { createIndexes, dropIndexes, indexState } from "./schema.js";
import { SearchTables } from "./search-tables.js";
import { VectorTables } from "./vector-tables.js";

/** The port's methods over one connection. It lasts as long as its caches are good. */
export interface Session extends Transaction {
  /** Drops the caches if another process has reset the indexes. */
  begin(): void;
  beforeCommit(): void;
}

export function createSession(db: Connection, workspace: string, renewOrigin: () => Promise<void>): Session {
  const events = new EventTable(db);
  let records = new RecordTable(db);
  let facets = new FacetTable(db);
  let vectors = new VectorTables(db);
  let search = new SearchTables(db, vectors);
  let epoch = "";

  function begin(): void {
    const current = indexState(db).epoch;
    if (current === epoch) return;
    epoch = current;
    records = new RecordTable(db);
    facets = new FacetTable(db);
    vectors = new VectorTables(db);
    search = new SearchTables(db, vectors);
  }

  return {
    begin,
    beforeCommit() {
      events.flush();
      records.tallies.flush();
      search.flush();
      vectors.flush();
    },

    async head() {
      const origin = db.value<string>("SELECT value FROM home WHERE name = 'origin'") ?? "";
      const { indexed, rulesVersion } = indexState(db);
      const sequence = events.lastSequence();
      if (indexed > sequence) throw new Damage("its latest events are gone");
      return {
        workspace,
        origin,
        counter: events.lastCounter(origin),
        clock: events.latestClock(),
        sequence,
        indexed,
        rulesVersion,
      };
    },
    eventTypes: async () => events.types(),
    events: async (after, limit) => events.after(after, limit),
    eventsOf: async (record) => events.ofRecord(record),
    sequencesOf: async (ids) => events.sequencesOf(ids),
    recordsWithEvents: async (ids) => events.recordsAmong(ids),
    receipt: async (actor, key) => events.receipt(actor, key),
    changes: async (selection, after, limit, skip = []) =>
      events.inFacets(facets.admitted(selection), after, limit, skip),
    changesBefore: async (selection, before, limit, skip) =>
      events.inFacets(facets.admitted(selection), before, limit, skip, "back"),
    watermark: async (selection) => events.lastInFacets(facets.admitted(selection)),
    lastWrite: async (selection, actor) => events.lastBy(actor, facets.admitted(selection)),
    facetsChangedAfter: async (sequence) => facets.numbered(records.tallies.changedAfter(sequence)),

    record: async (id) => records.get(id),
    records: async (query, limit = -1) => records.find(query, facets.admitted(query), limit),
    count: async (query) => records.count(query, facets.admitted(query)),
    neighbours: async (slot) => records.neighbours(slot),
    usage: async (ids) => records.usage(ids),

    corpus: async (filter) => search.corpus(filter, facets.admitted(filter)),
    documents: async (numbers) => records.numbered(numbers),
    async setting(name) {
      const value = db.value<string>("SELECT value FROM home WHERE name = ?", `setting ${name}`);
      return value === undefined ? undefined : (JSON.parse(value) as unknown);
    },
    vectorSpace: async () => vectors.space(),
    vectorsOf: async (digest) => vectors.withDigest(digest),
    census: async () => ({ records: records.total(), ...search.census() }),

    append: async (event) => events.append(event),
    attachReceipt: async (sequence, receipt) => events.attachReceipt(sequence, receipt),
    blank: async (record, keep, only) => events.blank(record, keep, only),
    async put(entry) {
      const facet = facets.numberOf(entry.listing.facet);
      search.put(records.put(entry, facet), entry.state.id, facet, entry.listing.at, entry.search);
    },
    async putSetting(name, value) {
      db.run("REPLACE INTO home VALUES (?, ?)", `setting ${name}`, JSON.stringify(value));
    },
    putVectors: async ({ number, state }, digest, all) => vectors.put(number, state.id, digest, all),
    resetVectors: async (space) => vectors.reset(space),
    relinkVectors: async () => vectors.relink((document) => search.isSearchable(document)),
    putUsage: async (id, usage) => records.putUsage(id, usage),
    async remove(id) {
      const number = records.remove(id);
      if (number !== undefined) search.put(number, id, 0, 0, undefined);
    },
    async resetIndexes(rulesVersion) {
      dropIndexes(db);
      createIndexes(db, rulesVersion);
      begin();
    },
    renewOrigin,
    async markIndexed(sequence, rulesVersion) {
      const sql = "UPDATE index_state SET indexed = ?, rules_version = coalesce(?, rules_version)";
      db.run(sql, sequence, rulesVersion ?? null);
    },
  };
}
