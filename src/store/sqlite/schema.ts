import { RookeryError } from "../../core/errors.js";
import type { Connection } from "./connection.js";

export interface Migration {
  readonly name: string;
  apply(db: Connection): void;
}

/**
 * The log's schema. A migration's number is its place here, and `user_version` counts those
 * applied. Add to the end, and never edit one that was released.
 */
export const MIGRATIONS: readonly Migration[] = [
  {
    name: "the log",
    apply: (db) =>
      db.exec(`
        CREATE TABLE events (
          sequence INTEGER PRIMARY KEY,
          id TEXT NOT NULL UNIQUE,
          type TEXT NOT NULL,
          format INTEGER NOT NULL,
          workspace TEXT NOT NULL,
          record TEXT NOT NULL,
          version INTEGER NOT NULL,
          actor_kind TEXT NOT NULL,
          actor_id TEXT NOT NULL,
          time TEXT NOT NULL,
          origin TEXT NOT NULL,
          counter INTEGER NOT NULL,
          clock TEXT NOT NULL,
          idempotency_key TEXT,
          request TEXT,
          result TEXT,
          source TEXT,
          payload TEXT NOT NULL
        ) STRICT;
        CREATE INDEX events_by_origin ON events (origin, counter);
        CREATE INDEX events_by_record ON events (record);
        CREATE INDEX events_by_type ON events (type, format);
        CREATE INDEX events_by_idempotency_key ON events (actor_kind, actor_id, idempotency_key)
          WHERE idempotency_key IS NOT NULL;
        CREATE TABLE home (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
        CREATE TABLE backups (path TEXT PRIMARY KEY, sequence INTEGER NOT NULL) STRICT;
      `),
  },
  {
    name: "events by actor",
    apply(db) {
      db.exec("CREATE INDEX events_by_actor ON events (actor_kind, actor_id)");
      dropIndexes(db);
    },
  },
  {
    // They take long to make, so they are not dropped with the other indexes.
    name: "vectors",
    apply(db) {
      db.exec(`
        CREATE TABLE vectors (
          number INTEGER PRIMARY KEY,
          record TEXT NOT NULL,
          digest TEXT NOT NULL,
          data BLOB NOT NULL
        ) STRICT;
        CREATE INDEX vectors_by_record ON vectors (record);
        CREATE INDEX vectors_by_digest ON vectors (digest);
      `);
      dropIndexes(db);
    },
  },
];

/** In `home`: how many sequences a repair left unused. Any other gap is an event that has gone missing. */
export const GAPS = "gaps";

/** Children first, so that dropping them in order breaks no foreign key. */
const INDEX_TABLES = [
  "index_state",
  "postings",
  "document_pages",
  "code_pages",
  "usage",
  "tallies",
  "records",
  "facets",
];

// These are made anew from the log, so they need no migrations of their own. To change one, add a
// migration that calls `dropIndexes`. `postings` keeps its rowid: without one, each step of a lookup
// reads a whole blob to compare its key.
const INDEX_SCHEMA = `
  CREATE TABLE index_state (
    rules_version INTEGER NOT NULL,
    indexed INTEGER NOT NULL,
    epoch TEXT NOT NULL,
    stamp INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE facets (number INTEGER PRIMARY KEY, facet TEXT NOT NULL UNIQUE) STRICT;
  CREATE TABLE records (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    short_id TEXT NOT NULL,
    facet INTEGER NOT NULL REFERENCES facets,
    status TEXT NOT NULL,
    at INTEGER NOT NULL,
    sequence INTEGER NOT NULL REFERENCES events,
    pinned INTEGER NOT NULL,
    due INTEGER,
    rank INTEGER,
    until INTEGER,
    parent TEXT,
    digest TEXT,
    slot TEXT,
    position TEXT,
    successor TEXT,
    state TEXT NOT NULL
  ) STRICT;
  CREATE INDEX records_by_short_id ON records (short_id);
  CREATE INDEX records_by_facet ON records (facet, status, at);
  CREATE INDEX records_by_pin ON records (at) WHERE pinned = 1;
  CREATE INDEX records_by_due ON records (due) WHERE due IS NOT NULL;
  CREATE INDEX records_by_rank ON records (facet, status, rank) WHERE rank IS NOT NULL;
  CREATE INDEX records_by_until ON records (until) WHERE until IS NOT NULL;
  CREATE INDEX records_by_parent ON records (parent) WHERE parent IS NOT NULL;
  CREATE INDEX records_by_digest ON records (digest) WHERE digest IS NOT NULL;
  CREATE INDEX records_by_slot ON records (slot, position) WHERE slot IS NOT NULL;
  CREATE INDEX records_by_successor ON records (successor) WHERE successor IS NOT NULL;
  CREATE TABLE tallies (
    facet INTEGER NOT NULL REFERENCES facets,
    status TEXT NOT NULL,
    count INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    PRIMARY KEY (facet, status)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE usage (id TEXT PRIMARY KEY, usage TEXT NOT NULL) STRICT;
  CREATE TABLE document_pages (page INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
  CREATE INDEX document_pages_by_stamp ON document_pages (stamp);
  CREATE TABLE code_pages (page INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
  CREATE INDEX code_pages_by_stamp ON code_pages (stamp);
  CREATE TABLE postings (
    block INTEGER NOT NULL,
    term TEXT NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (block, term)
  ) STRICT;
`;

export function dropIndexes(db: Connection): void {
  for (const table of INDEX_TABLES) db.exec(`DROP TABLE IF EXISTS ${table}`);
}

export function createIndexes(db: Connection, rulesVersion: number): void {
  db.exec(INDEX_SCHEMA);
  db.run("INSERT INTO index_state VALUES (?, 0, hex(randomblob(8)), 0)", rulesVersion);
}

export interface IndexState {
  readonly rulesVersion: number;
  readonly indexed: number;
  /** Changes when the indexes are reset. */
  readonly epoch: string;
  /** Rises with each change to a page of documents or codes. With `epoch`, it tells a process what to read again. */
  readonly stamp: number;
}

export function indexState(db: Connection): IndexState {
  const exists = db.get("SELECT 1 FROM sqlite_schema WHERE name = 'index_state'");
  const sql = "SELECT rules_version AS rulesVersion, indexed, epoch, stamp FROM index_state";
  return (
    (exists ? db.get<IndexState>(sql) : undefined) ?? { rulesVersion: 0, indexed: 0, epoch: "", stamp: 0 }
  );
}

export function schemaVersion(db: Connection): number {
  return db.value<number>("PRAGMA user_version") ?? 0;
}

export function requireKnownSchema(db: Connection, file: string, known: number): void {
  const version = schemaVersion(db);
  if (version <= known) return;
  throw new RookeryError(
    "newer_format",
    `${file} has schema ${version}, from a newer Rookery; this one knows ${known}.`,
    "Upgrade Rookery. Until then, `rookery export` and `rookery backup` still work.",
  );
}
