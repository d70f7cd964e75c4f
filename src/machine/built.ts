import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A path in the package's `dist/`, whether the caller is the command, the library or the source. */
export function builtFile(name: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("rookery/package.json")), "dist", name);
}
