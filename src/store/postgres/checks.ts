import { ACCOUNT_MIGRATIONS } from "../database.js";
import type { Check } from "../port.js";
import type { PgConnection } from "./link.js";
import type { Versions } from "./migrate.js";
import { MIGRATIONS } from "./schema.js";

interface Facts extends Versions {
  /** The settings that should be on, and are not. */
  readonly off: string[];
  /** The head's sequence, and what the log says of it. */
  readonly sequence: number;
  readonly last: number;
  readonly events: number;
}

/** One statement, and so one snapshot. */
const FACTS = `SELECT store, accounts, last, events,
    ARRAY(SELECT name FROM pg_settings WHERE name IN ('fsync', 'full_page_writes', 'synchronous_commit', 'autovacuum')
      AND setting = 'off') AS off,
    coalesce((SELECT substring(head FROM '"sequence":(\\d+)')::int8 FROM heads WHERE workspace = $1), 0) AS sequence
  FROM schema_versions,
    (SELECT coalesce(max(sequence), 0) AS last, count(*) AS events FROM events WHERE workspace = $1) AS log`;

/** They tell nothing of other workspaces, or of where the database is. */
export async function checkWorkspace(link: PgConnection, workspace: string): Promise<Check[]> {
  const facts = (await link.once<Facts>(FACTS, [workspace]))[0]!;
  return [schema(facts), integrity(facts), durability(facts), vacuum(facts)];
}

function schema({ store, accounts }: Facts): Check {
  const [found, known] = [`${store}.${accounts}`, `${MIGRATIONS.length}.${ACCOUNT_MIGRATIONS.length}`];
  const ok = found === known;
  return {
    name: "schema",
    ok,
    detail: ok ? `version ${found}` : `version ${found} is not ${known}. Upgrade this server.`,
  };
}

function integrity({ sequence, last, events }: Facts): Check {
  const ok = sequence === last && last === events;
  const detail = ok
    ? "the log has no gap"
    : `the log has ${events} of ${sequence} events. Restore a backup of the database.`;
  return { name: "integrity", ok, detail };
}

function durability({ off }: Facts): Check {
  const unsafe = off.filter((name) => name !== "autovacuum");
  const ok = unsafe.length === 0;
  const detail = ok
    ? "fsync, full page writes and synchronous commits"
    : `a crash may lose writes. Turn on ${unsafe.join(" and ")} in PostgreSQL.`;
  return { name: "durability", ok, detail };
}

function vacuum({ off }: Facts): Check {
  if (!off.includes("autovacuum")) return { name: "vacuum", ok: true, detail: "autovacuum is on" };
  return {
    name: "vacuum",
    ok: true,
    warning: true,
    detail: "autovacuum is off, so tables grow and purged rows stay. Turn it on.",
  };
}
