import { FEATURES, type Service } from "../../app.js";
import { type Actor, LOCAL_HUMAN, localPrincipal } from "../../core/actors.js";
import { StoreService } from "../../engine/service.js";
import { type Workplace, withPorts } from "../../engine/workplace.js";
import { SqliteStore } from "../../store/sqlite/store.js";
import { type Backend, readBackend } from "../remote/backend.js";
import { RemoteService } from "../remote/service.js";
import { loadModels, scratchService } from "./connect.js";
import { localWorkplace } from "./workplace.js";

/** A home that stays open for its human, who moves between projects. All calls share one store or one credential. */
export interface OpenHome {
  readonly isRemote: boolean;
  identity(): Promise<{ workspace: string; actor: Actor }>;
  /** With `as`, it only reads, as that agent. */
  at(workplace: Workplace, call?: { as?: string; isOver?: () => boolean }): Pick<Service, "run">;
  close(): Promise<void>;
}

const clock = (): Date => new Date();

export function keepOpen(home: string): OpenHome {
  const backend = readBackend(home);
  return backend ? remoteHome(home, backend) : localHome(home);
}

function localHome(home: string): OpenHome {
  const store = new SqliteStore(home);
  return {
    isRemote: false,
    identity: async () => ({ workspace: "local", actor: LOCAL_HUMAN }),
    at: (workplace, { as, isOver } = {}) =>
      new StoreService({
        features: FEATURES,
        store,
        principal: localPrincipal(as === undefined ? LOCAL_HUMAN : { kind: "agent", id: as }),
        workplace: withPorts(workplace, { models: loadModels }),
        clock,
        isOver,
        onlyLooks: as !== undefined,
      }),
    close: () => store.close(),
  };
}

function remoteHome(home: string, backend: Backend): OpenHome {
  const scratch = (workplace: Workplace) => (): Service => scratchService(home, { workplace, clock });
  const nowhere = localWorkplace(home, undefined);
  const service = new RemoteService({
    backend,
    actor: LOCAL_HUMAN,
    workplace: nowhere,
    registers: false,
    scratch: scratch(nowhere),
  });
  return {
    isRemote: true,
    identity: () => service.whoami(),
    at: (workplace, { as } = {}) => service.beside({ workplace, as, scratch: scratch(workplace) }),
    close: () => service.close(),
  };
}
