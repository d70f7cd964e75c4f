import { readActorId } from "../agents/identity.js";
import { ACTOR_KINDS, type Actor, LOCAL_HUMAN, localPrincipal } from "../core/actors.js";
import { invalidField } from "../core/errors.js";
import type { EventSource } from "../core/events.js";
import { LIMITS } from "../core/limits.js";
import { anyText, flag, integer, phrase } from "../operations/fields.js";
import { parseInput } from "../operations/input.js";
import type { Progress } from "../operations/operation.js";
import { StoreService } from "../operations/service.js";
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
  /** How long a write waits for other writers before it fails as `busy`. */
  readonly busyWaitMs?: number;
  /** Called often during long work. */
  readonly onProgress?: Progress;
  /** `true` switches semantic recall on for the home, and `false` keeps this caller to words. Else the home decides. */
  readonly semantic?: boolean;
  readonly clock?: () => Date;
}

const PLAIN_OPTIONS = {
  home: anyText("home", LIMITS.pathBytes),
  cwd: anyText("cwd", LIMITS.pathBytes),
  busyWaitMs: integer("busyWaitMs"),
  semantic: flag("semantic"),
};
const SOURCE = Object.fromEntries(
  ["harness", "session", "repository", "branch", "commit", "persona"].map((name) => [name, phrase(name)]),
);

/** Puts together the service for a home on this machine. It touches no file yet. */
export function connect(
  { actor, source, clock, onProgress, ...plain }: HomeOptions,
  registers = false,
): StoreService {
  // A misspelt "home" must not quietly mean the user's real one.
  const options = parseInput(PLAIN_OPTIONS, plain);
  const home = homeFolder(options.home);
  const cwd = options.cwd ? absolutePath(options.cwd, "cwd") : undefined;
  return new StoreService({
    store: new SqliteStore(home, { busyWaitMs: options.busyWaitMs }),
    principal: localPrincipal(readActor(actor ?? LOCAL_HUMAN)),
    workplace: {
      ...localWorkplace(home, cwd, parseInput(SOURCE, source)),
      models:
        options.semantic === false ? undefined : async () => (await import("../semantic/models.js")).MODELS,
    },
    clock: clock ?? (() => new Date()),
    progress: onProgress ?? undefined,
    registers,
  });
}

function readActor({ kind, id }: Actor): Actor {
  if (ACTOR_KINDS.includes(kind) && typeof id === "string") return { kind, id: readActorId(id, kind) };
  throw invalidField("actor", "is not an actor", 'Pass one like { kind: "agent", id: "codex" }.');
}
