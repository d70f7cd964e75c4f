import { RookeryError } from "../../core/errors.js";
import { ACCOUNT_MIGRATIONS } from "../database.js";
import { storage } from "./failures.js";
import type { PgConnection } from "./link.js";
import { LOCK_SCHEMA, MIGRATIONS } from "./schema.js";

/** How many migrations of each list have been applied. */
export interface Versions {
  readonly store: number;
  readonly accounts: number;
}

export const READ_VERSIONS = "SELECT store, accounts FROM schema_versions";

/** Applies all that is due in one transaction, so a process killed halfway changes nothing. */
export async function migrate(link: PgConnection): Promise<void> {
  const [server] = await link.once<{ encoding: string }>(
    "SELECT current_setting('server_encoding') AS encoding",
  );
  if (server!.encoding !== "UTF8")
    throw storage(
      `The database's encoding is ${server!.encoding}, and Rookery needs UTF8.`,
      "Make one with `CREATE DATABASE rookery ENCODING 'UTF8' TEMPLATE template0`.",
    );
  // Another process's migration may take longer than any write.
  link.send(`BEGIN; SET LOCAL lock_timeout = 0; ${LOCK_SCHEMA}`);
  const [table] = await link.once(
    "SELECT FROM pg_class WHERE relname = 'schema_versions' AND pg_table_is_visible(oid)",
  );
  if (!table)
    link.send(`CREATE TABLE schema_versions (store integer NOT NULL, accounts integer NOT NULL);
      ALTER TABLE schema_versions REPLICA IDENTITY FULL;
      INSERT INTO schema_versions VALUES (0, 0)`);
  const versions = (await link.once<Versions>(READ_VERSIONS))[0]!;
  requireKnown(versions);
  const due = [...MIGRATIONS.slice(versions.store), ...ACCOUNT_MIGRATIONS.slice(versions.accounts)];
  if (due.length > 0) {
    // Writers of the release before finish first, and the next ones see the new version.
    if (versions.store > 0) link.send("LOCK TABLE heads");
    for (const migration of due) link.send(migration);
    link.send("UPDATE schema_versions SET store = $1, accounts = $2", [
      MIGRATIONS.length,
      ACCOUNT_MIGRATIONS.length,
    ]);
  }
  link.send("COMMIT");
  await link.settled();
}

export function requireKnown({ store, accounts }: Versions): void {
  if (store <= MIGRATIONS.length && accounts <= ACCOUNT_MIGRATIONS.length) return;
  throw new RookeryError(
    "newer_format",
    `The database has schema ${store}.${accounts}, from a newer Rookery; this one knows ${MIGRATIONS.length}.${ACCOUNT_MIGRATIONS.length}.`,
    "Upgrade this server.",
  );
}
