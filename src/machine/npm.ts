import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { messageOf, RookeryError } from "../core/errors.js";
import { clip, printable } from "../core/text.js";

/** Through Node where its script lies beside it, because on Windows `npm` itself needs a shell. */
export async function npm(cwd: string, args: readonly string[]): Promise<string> {
  const script = join(dirname(process.execPath), "node_modules/npm/bin/npm-cli.js");
  const [program, ...first] = existsSync(script) ? [process.execPath, script] : ["npm"];
  try {
    return (await promisify(execFile)(program, [...first, ...args], { cwd, maxBuffer: 64 * 1024 * 1024 }))
      .stdout;
  } catch (cause) {
    throw new RookeryError(
      "storage",
      `npm failed: ${clip(printable(messageOf(cause)), 1500)}`,
      "Your memory is untouched. Mend that, then run it again.",
      { cause },
    );
  }
}
