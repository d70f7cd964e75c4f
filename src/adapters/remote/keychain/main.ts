import { json } from "node:stream/consumers";
import { asRookeryError } from "../../../core/errors.js";
import type { KeychainResult, Order } from "./ask.js";
import { JOBS } from "./jobs.js";

// The process that `askKeychain` starts for one job.

/** Long enough to type the password of a locked keychain. */
const LIMIT_MS = 90_000;

async function answer(): Promise<KeychainResult> {
  try {
    const { job, backend, input } = (await json(process.stdin)) as Order;
    return { result: await JOBS[job](backend, input as never) };
  } catch (error) {
    const { code, problem, nextStep } = asRookeryError(error);
    return { error: { code, problem, nextStep } };
  }
}

// An ordinary exit would wait for the call that hangs.
setTimeout(() => process.kill(process.pid, "SIGKILL"), LIMIT_MS).unref();
// Whoever asked may be gone.
process.stdout.on("error", () => {});
void answer().then((outcome) => process.stdout.write(JSON.stringify(outcome), () => process.exit()));
