import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { RookeryError } from "../../../core/errors.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { toRawEvent } from "../../event-rows.js";
import type { Archive, RawEvent, Salvaged, Store } from "../../port.js";
import { Connection } from "../connection.js";
import { notedDamage } from "../damage.js";
import { explain, patiently } from "../failures.js";
import { withFileLock } from "../file-lock.js";
import { beside, DATABASE_NAME, flush, PRIVATE_FOLDER, sizeOf } from "../files.js";
import { openDatabase } from "../open.js";
import { GAPS, MIGRATIONS } from "../schema.js";
import { copiesOf } from "./copies.js";
import { EVENT_COLUMNS, Remains } from "./remains.js";

export interface Replacement<Report> {
  readonly file: string;
  readonly waitMs: number;
  readonly open: (file: string) => Store & Archive;
  readonly isSound: (event: RawEvent) => boolean;
  readonly complete: (store: Store & Archive, salvaged: Salvaged) => Promise<Report>;
}

/** Once it is in the working folder, the new database is whole and only has to be moved. */
const REPORT = "report.json";

/** No release has a schema this high, so it is part of the damage. */
const NOISE = 1000;

/** The note of damage keeps writers away throughout, and goes last. The old file is only ever renamed. */
export function replaceDamaged<Report extends object>(
  job: Replacement<Report>,
): Promise<Report & { setAside?: string }> {
  const { file, waitMs } = job;
  const folder = beside(file, "repairing");
  const [staged, reportFile] = [join(folder, DATABASE_NAME), join(folder, REPORT)];
  return withFileLock(beside(file, "repairLock"), waitMs, async () => {
    if (notedDamage(file) === undefined)
      throw new RookeryError("wrong_state", "Another repair has just ended.", "Run `rookery doctor`.");
    try {
      if (!existsSync(reportFile)) {
        rmSync(folder, { recursive: true, force: true });
        await stopWriters(file, waitMs);
        const report = await build(job, staged).catch((error: unknown) => {
          rmSync(folder, { recursive: true, force: true });
          throw error;
        });
        const stamp = new Date().toISOString().replace(/[:.]/g, "-");
        const isLeft = sizeOf(file) + sizeOf(`${file}-wal`) > 0;
        const setAside = isLeft ? join(beside(file, "setAside"), `${stamp}.db`) : undefined;
        writeAtomically(reportFile, JSON.stringify({ ...report, setAside }), { draft: `${reportFile}.new` });
      }
      const report = JSON.parse(readFileSync(reportFile, "utf8")) as Report & { setAside?: string };
      if (existsSync(staged)) swap(file, staged, report.setAside);
      rmSync(reportFile);
      rmSync(folder, { recursive: true });
      rmSync(beside(file, "damageNote"));
      return report;
    } catch (error) {
      throw explain(error, file);
    }
  });
}

/** Release 0.1.0 knows nothing of the note of damage, and stops only at indexes of later rules than its own. */
const STOP_FIRST_RELEASE = "UPDATE index_state SET rules_version = 11 WHERE rules_version = 10";

/** Waits for the lock, since one that had it before the damage was noted may still commit. */
async function stopWriters(file: string, waitMs: number): Promise<void> {
  if (sizeOf(file) === 0 || !existsSync(`${file}-shm`)) return;
  const db = new Connection(file, { asMain: true });
  try {
    await patiently(waitMs, () => db.exec(STOP_FIRST_RELEASE));
  } catch (error) {
    // Where the lock cannot be taken for damage, nobody else has it either.
    if (error instanceof RookeryError) throw error;
  } finally {
    db.close();
  }
}

async function build<Report>(job: Replacement<Report>, staged: string): Promise<Report> {
  const remains = new Remains(job.file);
  try {
    if (remains.schemaVersion > MIGRATIONS.length && remains.schemaVersion < NOISE)
      throw new RookeryError(
        "newer_format",
        `A newer Rookery wrote ${job.file}.`,
        "Upgrade Rookery, then repair it.",
      );
    const kept = await onDatabase(staged, (db) => copyRows(remains, db, job.isSound));
    const store = job.open(staged);
    const report = await job
      .complete(store, {
        events: kept.size,
        missing: remains.expected - kept.size,
        endIsLost: remains.endIsLost,
        missingKeys: new Set(
          [...remains.keys].filter(([sequence]) => !kept.has(sequence)).map(([, key]) => key),
        ),
        settingsAreLost: !remains.home.has("origin"),
        filed: () => remains.filed(),
        copies: copiesOf(job.file, remains.backups.keys()),
      })
      .finally(() => store.close());
    // A purge that came with a copy has left text in free pages.
    await onDatabase(staged, (db) => db.vacuum());
    flush(staged);
    return report;
  } finally {
    remains.close();
  }
}

async function onDatabase<Result>(file: string, work: (db: Connection) => Result): Promise<Result> {
  const db = await openDatabase(file, MIGRATIONS, 0);
  try {
    return work(db);
  } finally {
    db.close();
  }
}

/** Gives the sequences that it kept. No origin comes along, so none of the counters that were lost is used again. */
function copyRows(remains: Remains, db: Connection, isSound: (event: RawEvent) => boolean): Set<number> {
  const insert = `INSERT OR IGNORE INTO events VALUES (${EVENT_COLUMNS.map(() => "?").join()}) RETURNING 1`;
  const kept = new Set<number>();
  db.exec("BEGIN");
  for (const sequence of remains.sequences) {
    const row = remains.row(sequence);
    if (isSound(toRawEvent(row)) && db.get(insert, ...EVENT_COLUMNS.map((name) => row[name]!)))
      kept.add(sequence);
  }
  for (const [name, value] of remains.home)
    if (name.startsWith("setting "))
      db.run("INSERT INTO home SELECT ?, ? WHERE json_valid(?)", name, value, value);
  db.run("INSERT INTO home SELECT 'clock', clock FROM events ORDER BY clock DESC LIMIT 1");
  db.run("INSERT INTO home SELECT ?, coalesce(max(sequence), 0) - count(*) FROM events", GAPS);
  // What the copies add gets new sequences, so any of them may hold any record.
  for (const path of remains.backups.keys())
    db.run("INSERT INTO backups VALUES (?, ?)", path, Number.MAX_SAFE_INTEGER);
  db.exec("COMMIT");
  return kept;
}

/** Each step can be repeated. The WAL goes first, since SQLite would apply it to whatever has the name. */
function swap(file: string, staged: string, setAside: string | undefined): void {
  if (setAside !== undefined) mkdirSync(dirname(setAside), { recursive: true, mode: PRIVATE_FOLDER });
  for (const ending of ["-wal", ""]) {
    if (setAside !== undefined && sizeOf(file + ending) > 0) renameSync(file + ending, setAside + ending);
    else if (ending) rmSync(file + ending, { force: true });
  }
  rmSync(`${file}-shm`, { force: true });
  renameSync(staged, file);
  flush(dirname(file));
}
