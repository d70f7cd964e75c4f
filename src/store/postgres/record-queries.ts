import type { RecordQuery } from "../port.js";
import { type Condition, indexedConditions, orderOf, otherConditions } from "../record-rows.js";
import { limitOf, type PgValue } from "./link.js";
import { BY_INDEX } from "./schema.js";
import { keyOf, matchable } from "./text.js";

export const COLUMNS = "id, facet, status, number, at, due, rank, sequence, state";

type Statement = [sql: string, ...values: PgValue[]];

export function selectRecords(
  query: RecordQuery,
  facets: readonly number[],
  limit: number | undefined,
): Statement {
  const { values, bind, source } = partsOf(query, facets);
  const cut = `ORDER BY ${orderOf(query)} LIMIT ${bind(limitOf(limit), "int8")}`;
  return [`SELECT found.* FROM ${source(COLUMNS, cut)} ${cut}`, ...values];
}

export function countRecords(query: RecordQuery, facets: readonly number[]): Statement {
  const { values, source, cells, isNarrowed } = partsOf(query, facets);
  const sql = isNarrowed
    ? `SELECT count(*) FROM ${source("number", "OFFSET 0")}`
    : `SELECT sum(count) FROM ${cells}`;
  return [sql, ...values];
}

interface Parts {
  readonly values: PgValue[];
  readonly bind: (value: PgValue, type: string) => string;
  /** The tallies of the facets and statuses that were asked for. */
  readonly cells: string;
  /** The matching records, as `found`. `cut` also keeps the planner from rearranging it. */
  readonly source: (columns: string, cut: string) => string;
  /** There is more to it than facet and status. */
  readonly isNarrowed: boolean;
}

function partsOf(query: RecordQuery, facets: readonly number[]): Parts {
  const values: PgValue[] = [];
  const bind = (value: PgValue, type: string): string => `$${values.push(value) + 1}::${type}`;
  const worded = ([sql, ...own]: Condition): string =>
    sql.replaceAll("?", () => {
      const value = own.shift()!;
      return typeof value === "string" ? bind(keyOf(value), "text") : bind(value, "float8");
    });
  const [indexed, others] = [indexedConditions(query).map(worded), otherConditions(query).map(worded)];
  // The sum keeps the planner off the indexes that go by facet.
  const selected = [`facet + 0 = ANY (${bind(facets, "int[]")})`];
  if (query.statuses) selected.push(`status = ANY (${bind(matchable(query.statuses), "text[]")})`);
  const cells = `(SELECT * FROM tallies WHERE workspace = $1 AND count > 0 AND ${selected.join(" AND ")}) AS cell`;
  const table =
    query.idLike === undefined
      ? "records"
      : withIdLike(bind(query.idLike, "text"), bind(`${query.idLike}~`, "text"));

  function source(columns: string, cut: string): string {
    const select = (conditions: string[]): string =>
      `(SELECT ${columns} FROM ${table} WHERE ${[BY_INDEX, ...conditions, ...others].join(" AND ")} ${cut}) AS found`;
    if (indexed.length > 0 || query.idLike !== undefined) return select([...indexed, ...selected]);
    // Each cell is in order in the index, so a list reads only the start of each.
    const inCell = ["facet = cell.facet", "status = cell.status", ...(query.ranked ? [] : ["facet > 0"])];
    return `${cells}, LATERAL ${select(inCell)}`;
  }
  return {
    values,
    bind,
    cells,
    source,
    isNarrowed: indexed.length + others.length > 0 || query.idLike !== undefined,
  };
}

function withIdLike(start: string, end: string): string {
  const select = `SELECT * FROM records WHERE ${BY_INDEX}`;
  return `(${select} AND short_id = ${start}
    UNION ALL ${select} AND id BETWEEN ${start} AND ${end} AND short_id IS DISTINCT FROM ${start} OFFSET 0) AS records`;
}
