import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { afterAll } from "vitest";

// No test may see the real home folder, a real Rookery home, or the user's git settings.
const home = mkdtempSync(join(tmpdir(), "rookery-user-"));
for (const name of Object.keys(process.env)) if (/^(?:ROOKERY|GIT)_/.test(name)) delete process.env[name];
process.env.HOME = process.env.USERPROFILE = home;
// The runtime and the models are fetched once, for all tests and runs.
process.env.ROOKERY_CACHE = fileURLToPath(new URL("../../node_modules/.cache/rookery", import.meta.url));
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20261225) });
