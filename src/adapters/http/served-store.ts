import { localOnly } from "../../core/errors.js";
import type { Database, Sql } from "../../store/database.js";
import type { Archive, Store } from "../../store/port.js";
import type { Recheck } from "./credential.js";

/**
 * A workspace's store as a call gets it. Every read and write passes here, so none follows the end of the
 * caller's rights. An embedded store could also copy and read files, and no request may get at that.
 */
export function servedStore(database: Database, store: Store, recheck?: Recheck): Store & Archive {
  const refuse = (): never => {
    throw localOnly("That");
  };
  return {
    async read(work) {
      await recheck?.ifStale();
      return store.read(work);
    },
    write: (work) =>
      store.write(async (transaction) => {
        // Only now, since the lock may have been long in coming.
        await recheck?.now(database.during(transaction));
        return work(transaction);
      }),
    async rawEvents(after, limit) {
      await recheck?.ifStale();
      return store.rawEvents(after, limit);
    },
    scrub: (record, keep, only) => store.scrub(record, keep, only),
    check: () => store.check(),
    close: () => store.close(),
    backup: refuse,
    makePrivate: refuse,
    eventsIn: refuse,
    inMemory: async () => undefined,
    isReadOnly: () => false,
    recovery: refuse,
  };
}

/** The same for the tables of members, tokens and moves. */
export function servedSql(sql: Sql, recheck?: Recheck): Sql {
  return {
    async query(text, ...values) {
      await recheck?.ifStale();
      return sql.query(text, ...values);
    },
    async together(statements) {
      await recheck?.ifStale();
      return sql.together(statements);
    },
  };
}
