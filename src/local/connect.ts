import { existsSync } from "node:fs";
import { readActorId } from "../agents/identity.js";
import { ACTOR_KINDS, type Actor, LOCAL_HUMAN, localPrincipal } from "../core/actors.js";
import { invalidField } from "../core/errors.js";
import type { EventSource } from "../core/events.js";
import { LIMITS } from "../core/limits.js";
import { anyText, flag, integer, nonBlankText, phrase, required } from "../operations/fields.js";
import { parseInput } from "../operations/input.js";
import type { Context, Progress } from "../operations/operation.js";
import type { Models } from "../operations/semantic/port.js";
import { type Host, StoreService } from "../operations/service.js";
import type { Service } from "../operations/table.js";
import { readBackend } from "../remote/backend.js";
import { notedDamage, wasUsed } from "../store/sqlite/damage.js";
import { databaseFile } from "../store/sqlite/files.js";
import { SqliteStore } from "../store/sqlite/store.js";
import { absolutePath, homeFolder } from "./paths.js";
import { localWorkplace } from "./workplace.js";

export interface HomeOptions {
  /** The folder that holds the store: `ROOKERY_HOME`, or else `~/.rookery`. */
  readonly home?: string;
  /** Who acts: the local human unless given. */
  readonly actor?: Actor;
  /** Decides the project. Without it there is none. */
  readonly cwd?: string;
  /** Noted on every event. The repository and branch are filled in from `cwd`. Its `session` holds claims. */
  readonly source?: EventSource;
  /** Tells one MCP server of an agent from another. `rookery mcp` sets it. */
  readonly mcpProcess?: string;
  /** How long a write waits for other writers before it fails as `busy`. */
  readonly busyWaitMs?: number;
  /** Called often during long work. */
  readonly onProgress?: Progress;
  /** `true` switches semantic recall on for the home, and `false` keeps this caller to words. Else the home decides. */
  readonly semantic?: boolean;
  readonly clock?: () => Date;
  /** A team's server, in the place of the home's own choice. Without a token it looks where the command does. */
  readonly server?: { readonly url: string; readonly workspace: string; readonly token?: string };
}

const PLAIN_OPTIONS = {
  home: anyText("home", LIMITS.pathBytes),
  cwd: anyText("cwd", LIMITS.pathBytes),
  busyWaitMs: integer("busyWaitMs"),
  semantic: flag("semantic"),
};
const SERVER = {
  url: required(nonBlankText("url", LIMITS.pathBytes)),
  workspace: required(nonBlankText("workspace", LIMITS.labelBytes)),
};
const SOURCE = Object.fromEntries(
  ["harness", "session", "repository", "branch", "commit", "persona"].map((name) => [name, phrase(name)]),
);

/** Puts together the service for a home on this machine, or for the server that it uses. It writes no file yet. */
export function connect(
  { actor, source, clock, onProgress, server, mcpProcess, ...plain }: HomeOptions,
  registers = false,
  unconfirmed = false,
): Service {
  // A misspelt "home" must not quietly mean the user's real one.
  const options = parseInput(PLAIN_OPTIONS, plain);
  const home = homeFolder(options.home);
  const cwd = options.cwd ? absolutePath(options.cwd, "cwd") : undefined;
  const principal = { ...localPrincipal(readActor(actor ?? LOCAL_HUMAN)), unconfirmed };
  const given: EventSource = parseInput(SOURCE, source);
  const workplace = localWorkplace(home, cwd, given, {
    agent: principal.actor.kind === "agent" ? principal.actor.id : undefined,
    harness: given.harness,
    session: given.session,
    server: mcpProcess,
  });
  const shared = {
    workplace,
    clock: clock ?? ((): Date => new Date()),
    progress: onProgress ?? undefined,
    registers,
  };
  const { token, ...address } = server ?? {};
  const backend = server ? parseInput(SERVER, address) : readBackend(home);
  if (!backend) {
    const models = options.semantic === false ? undefined : loadModels;
    const store = new SqliteStore(home, { busyWaitMs: options.busyWaitMs });
    return new StoreService({ ...shared, store, principal, workplace: { ...workplace, models } });
  }
  const host = {
    ...shared,
    backend,
    token,
    actor: principal.actor,
    unconfirmed,
    patienceMs: options.busyWaitMs,
    wordsOnly: options.semantic === false,
    scratch: () => scratchService(home, shared, unconfirmed),
  };
  return loadedLater(async () => new (await import("../remote/service.js")).RemoteService(host));
}

/** A service whose log is in memory, for the operations on files where a home uses a server. */
export function scratchService(
  home: string,
  host: Omit<Host, "store" | "principal">,
  unconfirmed = false,
): Service {
  return new StoreService({
    ...host,
    store: new SqliteStore(home, { inMemory: true }),
    principal: { ...localPrincipal(LOCAL_HUMAN), unconfirmed },
    workplace: { ...host.workplace, views: undefined },
  });
}

/** Works on a home's own store as its human, also where the home's commands go to a server. */
export async function inLocalHome<Result>(
  { home, cwd, progress }: { home: string; cwd?: string; progress?: Progress },
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  const service = new StoreService({
    store: new SqliteStore(home),
    principal: localPrincipal(LOCAL_HUMAN),
    workplace: localWorkplace(home, cwd, {}),
    clock: () => new Date(),
    progress,
  });
  try {
    return await service.perform(work);
  } finally {
    await service.close();
  }
}

/** Any use of a store makes it, so what must change nothing asks this first. */
export function hasStore(home: string): boolean {
  return existsSync(databaseFile(home)) || wasUsed(databaseFile(home));
}

/** What any process has found wrong with the home's database. */
export function damageIn(home: string): string | undefined {
  return notedDamage(databaseFile(home));
}

export async function loadModels(): Promise<Models> {
  return (await import("../semantic/models.js")).MODELS;
}

/** So that a local home does not pay for the client's code. */
function loadedLater(load: () => Promise<Service>): Service {
  let service: Promise<Service> | undefined;
  return {
    run: (name, input) => (service ??= load()).then((loaded) => loaded.run(name, input)),
    register: async () => (await (service ??= load())).register(),
    close: async () => (await (service ??= load()).catch(() => undefined))?.close(),
  };
}

function readActor({ kind, id }: Actor): Actor {
  if (ACTOR_KINDS.includes(kind) && typeof id === "string") return { kind, id: readActorId(id, kind) };
  throw invalidField("actor", "is not an actor", 'Pass one like { kind: "agent", id: "codex" }.');
}
