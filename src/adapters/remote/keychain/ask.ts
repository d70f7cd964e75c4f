import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { RookeryError } from "../../../core/errors.js";
import { builtFile } from "../../../machine/built.js";
import type { Backend } from "../backend.js";
import { noKeychain } from "./failure.js";
import type { JOBS } from "./jobs.js";

type Jobs = typeof JOBS;

export interface Order {
  readonly job: keyof Jobs;
  readonly backend: Backend;
  readonly input: object;
}

export interface KeychainResult {
  readonly result?: unknown;
  readonly error?: Pick<RookeryError, "code" | "problem" | "nextStep">;
}

/**
 * Each job runs in a process of its own, which gets and gives credentials through pipes. The binding
 * blocks while it connects, and `process.exit` waits for its calls, so a keychain that hangs would hold
 * a hook past its deadline. And a refresh must outlive its caller, or a rotated token would be lost.
 */
export async function askKeychain<Job extends keyof Jobs>(
  job: Job,
  backend: Backend,
  input: Parameters<Jobs[Job]>[1],
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const { result, error } = await run({ job, backend, input }).catch(() => {
    throw noKeychain("the process that asks it gave no answer");
  });
  if (error) throw new RookeryError(error.code, error.problem, error.nextStep);
  return result as Awaited<ReturnType<Jobs[Job]>>;
}

async function run(order: Order): Promise<KeychainResult> {
  const child = spawn(process.execPath, [builtFile("cli-keychain.cjs")], {
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
    windowsHide: true,
  });
  // A process that ends early shows as an empty answer.
  child.stdin.on("error", () => {}).end(JSON.stringify(order));
  const [answer] = await Promise.all([text(child.stdout), once(child, "spawn")]);
  return JSON.parse(answer) as KeychainResult;
}
