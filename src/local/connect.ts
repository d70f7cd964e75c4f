import { readActorId } from "../agents/identity.js";
import { ACTOR_KINDS, type Actor, LOCAL_HUMAN, localPrincipal } from "../core/actors.js";
import { invalidField } from "../core/errors.js";
import type { EventSource } from "../core/events.js";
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
  /** Noted on every event. The repository and branch are filled in from `cwd`. */
  readonly source?: EventSource;
  /** How long a write waits for other writers before it fails as `busy`. */
  readonly busyWaitMs?: number;
  /** Called often during long work. */
  readonly onProgress?: Progress;
  readonly clock?: () => Date;
}

/** Puts together the service for a home on this machine. It touches no file yet. */
export function connect(options: HomeOptions): StoreService {
  const home = homeFolder(options.home ?? undefined);
  const cwd = options.cwd ? absolutePath(options.cwd, "cwd") : undefined;
  return new StoreService({
    store: new SqliteStore(home, { busyWaitMs: options.busyWaitMs }),
    principal: localPrincipal(readActor(options.actor ?? LOCAL_HUMAN)),
    workplace: localWorkplace(home, cwd, options.source),
    clock: options.clock ?? (() => new Date()),
    progress: options.onProgress,
  });
}

function readActor({ kind, id }: Actor): Actor {
  if (ACTOR_KINDS.includes(kind) && typeof id === "string") return { kind, id: readActorId(id, kind) };
  throw invalidField("actor", "is not an actor", 'Pass one like { kind: "agent", id: "codex" }.');
}
