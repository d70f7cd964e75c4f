import { setTimeout as sleep } from "node:timers/promises";
import type { OperationName } from "../../app.js";
import { RookeryError } from "../../core/errors.js";
import { isPlainObject } from "../../core/objects.js";
import type { Operation } from "../../engine/operation.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { operationNamed } from "../api/served.js";
import type { Health, LocalIdentity } from "../api/viewer.js";
import type { Asked } from "../http/call.js";
import type { Api } from "../http/site.js";
import { localWorkplace } from "../local/workplace.js";
import type { ViewerHost } from "./host.js";
import { workplaceFor } from "./places.js";

/** Long enough for Node to notice the connections that closed while a search held the thread. */
const NOTICE_MS = 3;

/** The API for a home on this machine: what a team's server offers, as the home's human. */
export function localApi(host: ViewerHost): Api {
  const { openHome, home, cwd, stopping } = host;
  const own = new Map<string, (asked: Asked) => Promise<unknown>>([
    ["whoami", whoami],
    ["health", health],
  ]);
  let searches: Promise<unknown> = Promise.resolve();
  let checking: Promise<Health> | undefined;

  /** Those who ask while it runs share the answer. */
  async function health({ input }: Asked): Promise<Health> {
    const { healthOf } = await import("./health.js");
    if (isPlainObject(input) && input.quick === true) return healthOf(host, true);
    return (checking ??= healthOf(host).finally(() => (checking = undefined)));
  }

  async function whoami(): Promise<LocalIdentity> {
    const { workspace, actor } = await openHome.identity();
    const checkout = localWorkplace(home, cwd).scopeFor().checkout();
    return { workspace, actor, project: checkout && { name: checkout.name, marks: await checkout.marks() } };
  }

  async function run({ name, input, place, as, isOver }: Asked): Promise<unknown> {
    const call = { as, isOver: () => stopping.aborted || isOver() };
    const service = openHome.at(await workplaceFor(home, cwd, place), call);
    return runUnchecked(service, name as OperationName, input);
  }

  /** Typing starts a search for each key and gives up the one before. Only those that are still wanted run. */
  function searchInTurn(asked: Asked): Promise<unknown> {
    const search = searches.then(async () => {
      await sleep(NOTICE_MS);
      if (asked.isOver()) throw new RookeryError("busy", "The search was given up.", "Ask again.");
      return run(asked);
    });
    searches = search.catch(() => {});
    return search;
  }

  return {
    offers: async (name) => own.has(name) || (await offered(name)) !== undefined,
    async run(_, asked) {
      if (stopping.aborted)
        throw new RookeryError("busy", "The viewer is stopping.", "Run `rookery ui` again.");
      const waitsItsTurn = !openHome.isRemote && (await offered(asked.name))?.asTyped;
      const answer = own.get(asked.name) ?? (waitsItsTurn ? searchInTurn : run);
      return { result: await answer(asked) };
    },
    forCaller: (error) => error,
    challenge: () => "Bearer",
  };
}

async function offered(name: string): Promise<Operation | undefined> {
  const operation = await operationNamed(name);
  return operation?.served || operation?.inViewer ? operation : undefined;
}
