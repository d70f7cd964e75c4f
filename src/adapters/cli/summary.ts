import type { Service } from "../../app.js";
import { asRookeryError, hasCode, RookeryError } from "../../core/errors.js";
import type { Invocation, Loaded } from "../../engine/command.js";
import { runningInstallation } from "../../harnesses/setup/installation.js";
import { wiringOf } from "../../harnesses/setup/status.js";
import { notedDamage } from "../../store/sqlite/damage.js";
import { damaged } from "../../store/sqlite/failures.js";
import { databaseFile } from "../../store/sqlite/files.js";
import { hasStore } from "../local/connect.js";
import { localWorkplace } from "../local/workplace.js";
import { readBackend } from "../remote/backend.js";
import { type HomeCounts, nextStep, type Summary, showSummary } from "./summary-text.js";

const SERVER_WAIT_MS = 3000;
const NOTHING: HomeCounts = { memories: 0, todos: 0 };

/** What `rookery` does by itself. A store that cannot be read is part of the answer, so it is no failure. */
export const summaryCommand: Loaded = {
  summary: "Show what this home and project hold, which harnesses are wired, and what to do next",
  fields: {},
  async run(invocation) {
    const { home, terminal } = invocation;
    const { here, mend, ...stored } = await readStore(invocation);
    const checkout = localWorkplace(home, process.cwd()).scopeFor().checkout();
    const found = {
      home,
      ...stored,
      project: checkout && {
        name: checkout.name,
        holds: here,
        hasPages: checkout.pages().exists,
        waitsForTrust: checkout.untrusted().length > 0,
      },
      harnesses: await wiringOf(runningInstallation(home)),
    };
    await terminal.result({ ...found, next: mend ?? nextStep(found) }, showSummary);
    // Closing would wait for the request that a silent server has not answered.
    return stored.server && stored.problem ? process.exit(0) : undefined;
  },
};

type Stored = Pick<Summary, "server" | "holds" | "problem"> & { here?: HomeCounts; mend?: string };

async function readStore({ home, connect }: Invocation): Promise<Stored> {
  let server: Summary["server"];
  try {
    const backend = readBackend(home);
    server = backend && { url: backend.url, workspace: backend.workspace };
    if (server) return { server, ...(await Promise.race([countAll(connect()), giveUp(server.url)])) };
    // Asking would create the store.
    if (!hasStore(home)) return { holds: NOTHING, here: NOTHING };
    // Counting reads only an index, which may still work in a database that is known to be damaged.
    const damage = notedDamage(databaseFile(home));
    if (damage !== undefined) throw damaged(databaseFile(home), damage);
    return await countAll(connect());
  } catch (thrown) {
    // A mistyped --as is the caller's mistake, and says nothing about the home.
    if (!server && hasCode(thrown, "not_found", "invalid_input")) throw thrown;
    const error = asRookeryError(thrown);
    return { server, problem: error.problem, mend: error.nextStep };
  }
}

async function countAll(service: Service): Promise<Stored> {
  const count = async (allProjects: boolean): Promise<HomeCounts> => ({
    memories: (await service.run("count", { type: ["memory"], allProjects })).total,
    todos: (await service.run("count", { type: ["todo"], allProjects })).total,
  });
  return { holds: await count(true), here: await count(false) };
}

function giveUp(url: string): Promise<never> {
  const error = new RookeryError(
    "unreachable",
    `${url} did not answer within ${SERVER_WAIT_MS / 1000} seconds.`,
    "Run `rookery backend status`, which waits longer and names the cause.",
  );
  return new Promise((_resolve, reject) => setTimeout(reject, SERVER_WAIT_MS, error).unref());
}
