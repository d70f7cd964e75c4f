// Runs a command with a throwaway PostgreSQL that has pgvector: node scripts/postgres.js npm test
// The command finds it in TEST_DATABASE_URL, and its programs in TEST_POSTGRES_BIN.
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

/** A new cluster on loopback, running. It trusts every connection, so it is for tests only. */
export async function startCluster(bin) {
  const data = mkdtempSync(join(tmpdir(), "rookery-cluster-"));
  const owner = clusterOwner();
  if (owner) chownSync(data, owner.uid, owner.gid);
  const run = (program, ...args) =>
    promisify(execFile)(join(bin, program), ["-D", data, ...args], {
      ...owner,
      cwd: data,
      env: { PATH: process.env.PATH },
    });
  const [log, port] = [join(data, "log"), await freePort()];
  const cluster = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    async start() {
      await run("pg_ctl", "-l", log, "-w", "start").catch((error) => {
        throw new Error(
          `PostgreSQL did not start:\n${existsSync(log) ? readFileSync(log, "utf8") : error.message}`,
        );
      });
    },
    /** `immediate` is a crash: the next start recovers from the WAL. */
    async stop(mode = "fast") {
      await run("pg_ctl", "-m", mode, "-w", "stop");
    },
    async remove() {
      if (existsSync(join(data, "postmaster.pid"))) await cluster.stop("immediate");
      rmSync(data, { recursive: true, force: true });
    },
  };
  try {
    await run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync");
    const settings = `listen_addresses = '127.0.0.1'\nport = ${port}\nunix_socket_directories = ''\nmax_connections = 200\n`;
    writeFileSync(join(data, "postgresql.auto.conf"), settings);
    await cluster.start();
  } catch (error) {
    await cluster.remove();
    throw error;
  }
  return cluster;
}

/** PostgreSQL refuses to run as root. */
function clusterOwner() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function hasPgvector(folder) {
  const config = spawnSync(join(folder, "bin", "pg_config"), ["--sharedir"], { encoding: "utf8" });
  return config.status === 0 && existsSync(join(config.stdout.trim(), "extension", "vector.control"));
}

function findPostgres() {
  const given = process.env.ROOKERY_TEST_POSTGRES;
  if (given && hasPgvector(given)) return resolve(given);
  if (given)
    throw new Error(
      `ROOKERY_TEST_POSTGRES is ${given}, which has no bin/pg_config or no pgvector. Correct it, or unset it.`,
    );

  // Not in the checkout: `npm ci` would remove it, and `nobody` may not be able to reach it there.
  const own = join(tmpdir(), `rookery-postgres-${process.getuid?.() ?? "user"}`);
  mkdirSync(own, { recursive: true, mode: 0o755 });
  if (process.getuid && lstatSync(own).uid !== process.getuid())
    throw new Error(`${own} belongs to another user. Remove it, or set ROOKERY_TEST_POSTGRES.`);
  const [folder, finished] = [join(own, "install"), join(own, "finished")];
  if (existsSync(finished) && hasPgvector(folder)) return folder;

  console.error(`Installing PostgreSQL and pgvector from conda-forge into ${folder}`);
  for (const path of [finished, folder]) rmSync(path, { recursive: true, force: true });
  const args = [
    "create",
    "-y",
    "-q",
    "-p",
    folder,
    "--override-channels",
    "-c",
    "conda-forge",
    "postgresql",
    "pgvector",
  ];
  const { error, status } = spawnSync("micromamba", args, { stdio: ["ignore", 2, 2] });
  if (error || status !== 0)
    throw new Error(
      `${error ? "micromamba was not found. Install it" : "micromamba failed. Try again"}, or set ROOKERY_TEST_POSTGRES to the folder of a PostgreSQL that has pgvector.`,
    );
  writeFileSync(finished, "");
  return folder;
}

async function main([command, ...args]) {
  if (!command) throw new Error("Name a command, as in: node scripts/postgres.js npm test");
  const bin = join(findPostgres(), "bin");
  // A signal goes to the command, so that the cluster is still removed.
  let child;
  let stoppedBy;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => {
      stoppedBy = signal;
      child?.kill(signal);
    });
  const cluster = await startCluster(bin);
  try {
    if (stoppedBy) return 128 + constants.signals[stoppedBy];
    const env = { ...process.env, TEST_DATABASE_URL: cluster.url, TEST_POSTGRES_BIN: bin };
    child = spawn(command, args, { env, stdio: "inherit" });
    const [status, signal] = await once(child, "exit");
    return status ?? 128 + constants.signals[signal];
  } finally {
    await cluster.remove();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  process.exitCode = await main(process.argv.slice(2)).catch((error) => {
    console.error(error.message);
    return 1;
  });
}
