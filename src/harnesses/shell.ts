import type { Harness } from "./harness.js";
import { HARNESSES_BY_RANK } from "./list.js";

/** The harness whose agent runs a command with these variables. Of one inside another, it is the inner. */
export function harnessOfShell(env: NodeJS.ProcessEnv): Harness | undefined {
  return HARNESSES_BY_RANK.find(({ shell }) => shell.markers.some((name) => env[name] && env[name] !== "0"));
}

/** The conversation in which a command runs. That of an outer harness is not this one. */
export function sessionOfShell(env: NodeJS.ProcessEnv): string | undefined {
  const { session } = (harnessOfShell(env) ?? HARNESSES_BY_RANK.at(-1)!).shell;
  return env.ROOKERY_SESSION || (session && env[session]) || undefined;
}

/** Whether a command may have been started from a chat app, where others than the user can be. */
export function isChatShell(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.ROOKERY_SHARED_CHAT) || HARNESSES_BY_RANK.some(({ chats }) => chats?.isChatShell?.(env));
}
