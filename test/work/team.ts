import { onTestFinished } from "vitest";
import { localWorkplace } from "../../src/adapters/local/workplace.js";
import { FEATURES } from "../../src/app.js";
import { localPrincipal } from "../../src/core/actors.js";
import { StoreService } from "../../src/engine/service.js";
import { withPorts } from "../../src/engine/workplace.js";
import { RookeryError } from "../../src/index.js";
import { SqliteStore } from "../../src/store/sqlite/store.js";
import { newHome } from "../support/scratch.js";

const START = Date.parse("2027-03-01T09:00:00Z");

/** The time this many minutes after a team's clock started. */
export const minute = (minutes) => new Date(START + minutes * 60_000).toISOString();

/** Three agents, their human and a system job in a new home. Its clock moves only by `pass`. */
export async function newTeam() {
  const place = newHome();
  let minutes = 0;
  const clock = () => new Date(minute(minutes));
  const agent = (id, options = {}) => place.agent(id, { clock, ...options });
  return {
    ...place,
    agent,
    ann: await agent("ann"),
    bob: await agent("bob"),
    cat: await agent("cat"),
    user: await place.human({ clock }),
    job: await place.human({ clock, actor: { kind: "system", id: "job" } }),
    pass: (more) => (minutes += more),
  };
}

/** Runs operations by name, for long tables. It writes no views, which are most of a write's cost. */
export function runner(home, kind, id, cwd?) {
  const service = new StoreService({
    features: FEATURES,
    store: new SqliteStore(home, {}),
    principal: localPrincipal({ kind, id }),
    workplace: withPorts(localWorkplace(home, cwd, {}), {
      views: () => Promise.reject(new Error("left out")),
    }),
    clock: () => new Date(),
    registers: true,
  });
  onTestFinished(() => service.close());
  return (name, input = {}) => service.run(name, input);
}

/** "ok", or the code of the refusal. */
export function codeOf(call) {
  return call.then(
    () => "ok",
    (error) => {
      if (error instanceof RookeryError && error.code !== "internal") return error.code;
      throw error;
    },
  );
}

export const titles = async (page) => (await page).items.map(({ title }) => title);
export const named = (id) => ({ kind: "agent", id });
