// The last step of the build. See src/cli/code-cache.ts.
import { readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { BUNDLE, CODE_CACHE, compileBundle } from "../src/cli/code-cache.js";

// Every function, not just the outermost. The flag is put back because a cache records the flags.
setFlagsFromString("--no-lazy");
const script = compileBundle(readFileSync(`dist/${BUNDLE}`, "utf8"), BUNDLE);
setFlagsFromString("--lazy");
writeFileSync(`dist/${CODE_CACHE}`, script.createCachedData());
