import { randomInt } from "node:crypto";
import { ulid } from "ulid";
import { CLOCK_START } from "../../core/clock.js";
import type { VectorSpace } from "../port.js";
import type { Connections } from "./connections.js";
import type { PgConnection } from "./link.js";
import { READ_VERSIONS, requireKnown, type Versions } from "./migrate.js";

/** A workspace's one row: its lock, and all that a transaction knows without asking. */
export interface Head {
  origin: string;
  counter: number;
  clock: string;
  sequence: number;
  indexed: number;
  rulesVersion: number;
  types: { type: string; format: number }[];
  /** Names with their values as JSON. */
  settings: [string, string][];
  space?: VectorSpace;
  /** The highest number that a record has. */
  records: number;
  /** How many pages of documents there are. */
  pages: number;
  /** Each names one state of its table, or is zero while that is empty. See `newStamp`. */
  pagesStamp: number;
  facetsStamp: number;
}

export const NO_INDEXES = {
  indexed: 0,
  rulesVersion: 0,
  records: 0,
  pages: 0,
  pagesStamp: 0,
  facetsStamp: 0,
};

/**
 * Random, where a counter would repeat itself after a rollback, a failover or a restored backup. So a cache
 * with the same stamp is right, whatever happened in between.
 */
export function newStamp(): number {
  return randomInt(1, 2 ** 48);
}

const HEAD = `SELECT head, (SELECT store FROM schema_versions), (SELECT accounts FROM schema_versions)
  FROM heads WHERE workspace = $1`;

/** A writer reads what is committed, so that it sees the work of the one that it waited for. */
const STARTS = {
  read: ["BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", HEAD],
  write: ["BEGIN ISOLATION LEVEL READ COMMITTED", `${HEAD} FOR UPDATE`],
} as const;

/** Starts a transaction in one round trip, and gives the head as JSON. The first use of a workspace makes it. */
export function begin(
  connections: Connections,
  workspace: string,
  kind: "read" | "write",
): Promise<[PgConnection, string]> {
  const [start, select] = STARTS[kind];
  return connections.open(async (link) => {
    for (;;) {
      link.send(start);
      const [row] = await link.rows<Versions & { head: string }>(select, [workspace], connections.answerMs);
      if (row) {
        requireKnown(row);
        return row.head;
      }
      link.send("ROLLBACK");
      requireKnown((await link.once<Versions>(READ_VERSIONS))[0]!);
      const head: Head = {
        origin: ulid(),
        counter: 0,
        clock: CLOCK_START,
        sequence: 0,
        types: [],
        settings: [],
        ...NO_INDEXES,
      };
      await link.rows("INSERT INTO heads VALUES ($1, $2) ON CONFLICT DO NOTHING", [
        workspace,
        JSON.stringify(head),
      ]);
    }
  });
}
