import { fstatSync, writeSync } from "node:fs";
import { messageOf, RookeryError, systemCode } from "../../core/errors.js";

// Pipes and files are written directly: setting up `process.stdout` takes a tenth of a command's time.

const STDOUT = 1;

/** Thrown when the reader has gone, as after `| head`. That is no failure. */
export class ReaderGone extends Error {}

export function outputIsTerminal(): boolean {
  return fstatSync(STDOUT).isCharacterDevice() && process.stdout.isTTY;
}

/** Resolves once the text is handed over, so a long export waits for a slow reader. */
export async function writeOutput(text: string): Promise<void> {
  if (outputIsTerminal()) {
    process.stdout.write(text);
    return;
  }
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(STDOUT, rest));
    } catch (cause) {
      const code = systemCode(cause);
      if (code === "EPIPE") throw new ReaderGone();
      if (code !== "EAGAIN") {
        const problem = `The output could not be written (${messageOf(cause)}).`;
        throw new RookeryError(
          code === "ENOSPC" ? "disk_full" : "storage",
          problem,
          "Send it somewhere with room.",
          { cause },
        );
      }
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }
}
