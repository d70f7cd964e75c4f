import { statSync } from "node:fs";
import { dirname } from "node:path";
import type { RookeryError } from "../../core/errors.js";
import { plural } from "../../core/text.js";
import type { Check } from "../port.js";
import type { Connection } from "./connection.js";
import { damaged } from "./failures.js";
import { GAPS, schemaVersion } from "./schema.js";
import type { StoreFile } from "./store-file.js";

const SYNCHRONOUS_FULL = 2;

/** `refusal` is why the file takes no writes, if it takes none. */
export function checkDatabase(db: Connection, file: StoreFile, refusal?: RookeryError): Check[] {
  const writing = refusal ? { name: "writes", ok: false, detail: refusal.message } : durability(db);
  return [schema(db, file.migrations.length), integrity(db, file), writing, permissions(file.path)];
}

function schema(db: Connection, known: number): Check {
  const version = schemaVersion(db);
  const ok = version === known;
  const detail = ok ? `version ${version}` : `version ${version} is newer than ${known}. Upgrade Rookery.`;
  return { name: "schema", ok, detail };
}

function damageIn(db: Connection): string | undefined {
  const verdict = db.value<string>("PRAGMA integrity_check(1)") ?? "it cannot be checked";
  // Its first line only names the database.
  if (verdict !== "ok") return verdict.split("\n").at(-1);
  db.get("SELECT 1 FROM backups");
  const sql = `SELECT coalesce(max(sequence), 0) - count(*) - coalesce((SELECT value FROM home WHERE name = ?), 0)
    FROM events`;
  const missing = db.value<number>(sql, GAPS) ?? 0;
  return missing > 0 ? `${plural(missing, "event")} went missing` : undefined;
}

function integrity(db: Connection, file: StoreFile): Check {
  const damage = damageIn(db);
  if (damage !== undefined) {
    file.noteDamage(damage);
    return { name: "integrity", ok: false, detail: damaged(file.path, damage).message };
  }
  const ok = !db.get("PRAGMA foreign_key_check");
  const detail = ok ? "the file is sound" : "an index points at a missing row. Run `rookery rebuild`.";
  return { name: "integrity", ok, detail };
}

function durability(db: Connection): Check {
  const ok =
    db.value("PRAGMA journal_mode") === "wal" &&
    db.value("PRAGMA synchronous") === SYNCHRONOUS_FULL &&
    db.value("PRAGMA foreign_keys") === 1;
  const settings = "WAL, full synchronisation and foreign keys";
  return { name: "durability", ok, detail: ok ? settings : `${settings} are not all on. Use a local disk.` };
}

function permissions(file: string): Check {
  const name = "permissions";
  if (process.platform === "win32") return { name, ok: true, detail: "not checked on Windows" };
  const open = [dirname(file), file].filter((path) => (statSync(path).mode & 0o077) !== 0);
  if (open.length === 0) return { name, ok: true, detail: "only its owner can read the home" };
  return {
    name,
    ok: false,
    detail: `other users have access to ${open.join(" and ")}. Remove it with \`chmod go=\`.`,
  };
}
