#!/usr/bin/env node
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE, CODE_CACHE, compileBundle } from "./code-cache.js";

// Built as CommonJS, which is where `__dirname` and `module` come from.
const [bundle, cache] = [join(__dirname, BUNDLE), join(__dirname, CODE_CACHE)];
const script = compileBundle(
  readFileSync(bundle, "latin1"),
  bundle,
  existsSync(cache) ? readFileSync(cache) : undefined,
);
const start = script.runInThisContext() as (...given: unknown[]) => void;
start((name: string) => module.require(name), packageFolder, bundle);

function packageFolder(name: string): string | undefined {
  return module.paths.map((modules) => join(modules, name)).find(existsSync);
}
