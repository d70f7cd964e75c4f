// Runs the real harnesses against a mock model, and checks what Rookery gets into their requests.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { HARNESSES } from "./harnesses.js";
import { install } from "./install.js";
import { isolation } from "./isolation.js";

const ROOT = resolve(import.meta.dirname, "..");
const USAGE = `Usage: node proof/main.js [HARNESS...] [--harnesses DIR]

  HARNESS          ${Object.keys(HARNESSES).join(", ")}: all unless given
  --harnesses DIR  A folder where npm has installed them. Otherwise pinned versions (about 1.2 GB)
                   are installed in node_modules/.cache/rookery-proof`;

function installedIn(folder, names) {
  const bin = resolve(folder, "node_modules/.bin");
  const missing = names.filter((name) => !existsSync(join(bin, name)));
  if (missing.length > 0) throw new Error(`${bin} lacks ${missing.join(", ")}.`);
  return [bin];
}

function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { harnesses: { type: "string" }, help: { type: "boolean" } },
  });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  const names = positionals.length > 0 ? [...new Set(positionals)] : Object.keys(HARNESSES);
  const unknown = names.find((name) => !Object.hasOwn(HARNESSES, name));
  if (unknown !== undefined) throw new Error(`The proof cannot run "${unknown}".\n\n${USAGE}`);

  const isolated = isolation();
  const bins = values.harnesses
    ? installedIn(values.harnesses, names)
    : install(names, join(ROOT, "node_modules/.cache/rookery-proof"), isolated);
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: ROOT, stdio: "inherit" });
  const command = [process.execPath, join(ROOT, "proof/run.js"), bins.join(":"), ...names];
  return isolated(command, { env: { TMPDIR: tmpdir() } });
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
