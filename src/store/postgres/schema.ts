// Statistics say little about one workspace among many, and nothing about a table that was just filled.
// The planner would then take any index that starts with the workspace for as good as another, and keep
// that plan. So each statement is left only one. A primary key answers to `workspace = $1`. The other
// indexes hold the workspace in the collation "POSIX", which sorts like "C" under another name, and so answer
// only to `BY_INDEX`. Among themselves they differ by a predicate that only their own statements imply.

export const BY_INDEX = 'workspace COLLATE "POSIX" = $1';

const TEXT = 'text COLLATE "C"';
const WORKSPACE = 'workspace COLLATE "POSIX"';

/**
 * One entry for each version. Add to the end, and never edit one that was released. Columns with users'
 * words have no statistics, whose samples would outlast a purge.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE heads (workspace ${TEXT} PRIMARY KEY, head text NOT NULL) WITH (fillfactor = 20, toast_tuple_target = 8160);

  CREATE TABLE events (
    sequence bigint NOT NULL,
    id ${TEXT} NOT NULL,
    type ${TEXT} NOT NULL,
    format bigint NOT NULL,
    workspace ${TEXT} NOT NULL,
    record ${TEXT} NOT NULL,
    version bigint NOT NULL,
    actor_kind ${TEXT} NOT NULL,
    actor_id ${TEXT} NOT NULL,
    time text NOT NULL,
    origin text NOT NULL,
    counter bigint NOT NULL,
    clock ${TEXT} NOT NULL,
    idempotency_key text,
    request text,
    result text,
    source text,
    payload text NOT NULL,
    stated_workspace text NOT NULL,
    receipt ${TEXT},
    PRIMARY KEY (workspace, sequence)
  );
  CREATE UNIQUE INDEX events_by_id ON events (${WORKSPACE}, id) WHERE id IS NOT NULL;
  CREATE INDEX events_by_record ON events (${WORKSPACE}, record, sequence) WHERE record IS NOT NULL;
  CREATE INDEX events_by_actor ON events (${WORKSPACE}, actor_kind, actor_id, sequence) WHERE actor_id IS NOT NULL;
  CREATE INDEX events_by_receipt ON events (${WORKSPACE}, receipt) WHERE receipt IS NOT NULL;
  ALTER TABLE events ALTER payload SET STATISTICS 0, ALTER request SET STATISTICS 0;

  CREATE TABLE facets (
    workspace ${TEXT} NOT NULL,
    number integer NOT NULL,
    facet text NOT NULL,
    PRIMARY KEY (workspace, number)
  );

  CREATE TABLE records (
    workspace ${TEXT} NOT NULL,
    number integer NOT NULL,
    id ${TEXT} NOT NULL,
    short_id ${TEXT} NOT NULL,
    facet integer NOT NULL,
    status ${TEXT} NOT NULL,
    at float8 NOT NULL,
    sequence bigint NOT NULL,
    pinned smallint NOT NULL,
    due float8,
    rank float8,
    until float8,
    parent ${TEXT},
    digest ${TEXT},
    slot ${TEXT},
    position ${TEXT},
    successor ${TEXT},
    state text NOT NULL,
    PRIMARY KEY (workspace, number)
  );
  CREATE UNIQUE INDEX records_by_id ON records (${WORKSPACE}, id) WHERE id IS NOT NULL;
  CREATE INDEX records_by_short_id ON records (${WORKSPACE}, short_id) WHERE short_id IS NOT NULL;
  CREATE INDEX records_by_facet ON records (${WORKSPACE}, facet, status, at, number) WHERE facet > 0;
  CREATE INDEX records_by_pin ON records (${WORKSPACE}, at, number) WHERE pinned = 1;
  CREATE INDEX records_by_due ON records (${WORKSPACE}, due, number) WHERE due IS NOT NULL;
  CREATE INDEX records_by_rank ON records (${WORKSPACE}, facet, status, rank, number) WHERE rank IS NOT NULL;
  CREATE INDEX records_by_until ON records (${WORKSPACE}, until) WHERE until IS NOT NULL;
  CREATE INDEX records_by_parent ON records (${WORKSPACE}, parent) WHERE parent IS NOT NULL;
  CREATE INDEX records_by_digest ON records (${WORKSPACE}, digest) WHERE digest IS NOT NULL;
  CREATE INDEX records_by_slot ON records (${WORKSPACE}, slot, position, number) WHERE slot IS NOT NULL;
  CREATE INDEX records_by_successor ON records (${WORKSPACE}, successor) WHERE successor IS NOT NULL;
  ALTER TABLE records ALTER state SET STATISTICS 0, ALTER digest SET STATISTICS 0, ALTER slot SET STATISTICS 0;

  CREATE TABLE tallies (
    workspace ${TEXT} NOT NULL,
    facet integer NOT NULL,
    status ${TEXT} NOT NULL,
    count integer NOT NULL,
    changed bigint NOT NULL,
    PRIMARY KEY (workspace, facet, status)
  ) WITH (fillfactor = 50);

  CREATE TABLE usage (
    workspace ${TEXT} NOT NULL,
    id ${TEXT} NOT NULL,
    usage text NOT NULL,
    PRIMARY KEY (workspace, id)
  );

  CREATE TABLE document_pages (
    workspace ${TEXT} NOT NULL,
    page integer NOT NULL,
    stamp bigint NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (workspace, page)
  ) WITH (fillfactor = 50);
  ALTER TABLE document_pages ALTER data SET STORAGE EXTERNAL, ALTER data SET STATISTICS 0;

  CREATE TABLE postings (
    workspace ${TEXT} NOT NULL,
    term ${TEXT} NOT NULL,
    chunk integer NOT NULL,
    long_term ${TEXT},
    data bytea NOT NULL,
    PRIMARY KEY (workspace, term, chunk)
  ) WITH (fillfactor = 80, toast_tuple_target = 8160);
  CREATE INDEX postings_by_chunk ON postings (${WORKSPACE}, chunk) WHERE chunk IS NOT NULL;
  ALTER TABLE postings ALTER term SET STATISTICS 0, ALTER long_term SET STATISTICS 0, ALTER data SET STATISTICS 0;
  `,
];

/** What is made from the log. */
export const INDEX_TABLES = ["postings", "document_pages", "usage", "tallies", "records", "facets"];

/**
 * Made when a workspace first sets a space, so that other servers need no pgvector. Vectors belong to records
 * and outlast a rebuild. Their signs belong to documents, in rows that are narrow enough to scan.
 */
export const VECTOR_SCHEMA = `
  CREATE EXTENSION IF NOT EXISTS vector;
  CREATE TABLE vectors (
    workspace ${TEXT} NOT NULL,
    record ${TEXT} NOT NULL,
    part integer NOT NULL,
    digest ${TEXT} NOT NULL,
    embedding halfvec NOT NULL,
    PRIMARY KEY (workspace, record, part)
  );
  CREATE INDEX vectors_by_digest ON vectors (${WORKSPACE}, digest) WHERE digest IS NOT NULL;
  ALTER TABLE vectors ALTER digest SET STATISTICS 0, ALTER embedding SET STATISTICS 0;
  CREATE TABLE vector_signs (
    workspace ${TEXT} NOT NULL,
    document integer NOT NULL,
    part integer NOT NULL,
    record ${TEXT} NOT NULL,
    signs varbit NOT NULL,
    PRIMARY KEY (workspace, document, part)
  );
  ALTER TABLE vector_signs ALTER signs SET STATISTICS 0;
`;

/** Held while tables are made. The number is "rook" in ASCII. */
export const LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(1919905643)";
