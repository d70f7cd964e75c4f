import { statSync } from "node:fs";
import { dirname } from "node:path";
import type { Check } from "../port.js";
import type { Connection } from "./connection.js";
import { schemaVersion } from "./schema.js";

const SYNCHRONOUS_FULL = 2;

export function checkDatabase(db: Connection, file: string, knownVersion: number): Check[] {
  return [schema(db, knownVersion), integrity(db), durability(db), permissions(file)];
}

function schema(db: Connection, known: number): Check {
  const version = schemaVersion(db);
  const ok = version === known;
  const detail = ok ? `version ${version}` : `version ${version} is newer than ${known}. Upgrade Rookery.`;
  return { name: "schema", ok, detail };
}

function integrity(db: Connection): Check {
  const verdict = db.value<string>("PRAGMA integrity_check(1)");
  if (verdict !== "ok") {
    const detail = `${verdict}. Run \`rookery export\`, then \`rookery restore\` that or a backup into a new home.`;
    return { name: "integrity", ok: false, detail };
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
