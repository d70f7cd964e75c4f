#!/usr/bin/env node
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE, CODE_CACHE, compileBundle, WHOLE_BUNDLE } from "./code-cache.js";

// Built as CommonJS, which is where `__dirname` and `module` come from.
const cache = join(__dirname, CODE_CACHE);
start(BUNDLE, existsSync(cache) ? readFileSync(cache) : undefined);

function start(name: string, cachedData?: Buffer): void {
  const bundle = join(__dirname, name);
  const script = compileBundle(readFileSync(bundle, "latin1"), bundle, cachedData);
  const main = script.runInThisContext() as (...given: unknown[]) => void;
  main(
    (id: string) => module.require(id),
    packageFolder,
    bundle,
    () => start(WHOLE_BUNDLE),
  );
}

function packageFolder(name: string): string | undefined {
  return module.paths.map((modules) => join(modules, name)).find(existsSync);
}
