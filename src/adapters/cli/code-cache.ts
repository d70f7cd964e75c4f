import { Script } from "node:vm";

// Compiling the command's bundle takes longer than a recall does, so the build keeps V8's compiled form.

export const BUNDLE = "cli-main.cjs";
/** The same with the large commands that seldom run, which every other would have to read past. */
export const WHOLE_BUNDLE = "cli-whole.cjs";

/** Good only for the V8 that made it. Under any other, the bundle is compiled as usual. */
export const CODE_CACHE = `cli-main.${process.platform}-${process.arch}-${process.versions.v8}.cache`;

export function compileBundle(source: string, filename: string, cachedData?: Buffer): Script {
  return new Script(`(function (require, packageFolder, __filename, startWhole) {${source}\n})`, {
    filename,
    cachedData,
  });
}
