import { rmSync } from "node:fs";
import { type Actor, LOCAL_HUMAN } from "../../core/actors.js";
import { asRookeryError, EXIT_CODES, invalidField } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import type { Invocation, Loaded } from "../../engine/command.js";
import { choice, list, phrase, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { readActorId } from "../../features/agents/identity.js";
import { showBackend, showIdentity } from "../../features/team/text.js";
import { writeAtomically } from "../../machine/atomic-write.js";
import { checkedBackend } from "../remote/address.js";
import { type Backend, backendFile, readBackend } from "../remote/backend.js";
import { requireBackend, type TeamClient, teamClient } from "../remote/team-client.js";

export const SERVER_FIELDS = {
  url: phrase("The server's address"),
  workspace: phrase("The workspace's name"),
};

const USE_FIELDS = { kind: required(choice("Where memory is kept", ["local", "remote"])), ...SERVER_FIELDS };
const ALLOW_FIELDS = { codes: required(list("As the refusal gave them", "commas")) };

/** As the acting agent, if there is one. */
export function teamOf(
  { home, agent, harness }: Pick<Invocation, "home" | "agent" | "harness">,
  backend = requireBackend(home),
): TeamClient {
  const id = agent ?? harness;
  return teamClient(backend, { agent: id && readActorId(id, "agent"), implied: agent === undefined }, home);
}

export function backendIn({ url, workspace }: Partial<Backend>): Backend {
  if (url === undefined) throw invalidField("url", "is missing", "Give the server's address.");
  if (workspace === undefined) throw invalidField("workspace", "is missing", "Give the workspace's name.");
  return checkedBackend({ url, workspace });
}

export const useCommand: Loaded = {
  summary:
    "Choose where this home's commands, hooks and MCP servers go. What is stored in either place stays",
  fields: USE_FIELDS,
  async run({ input, terminal, home, confirmHuman }) {
    const { kind, ...server } = parseInput(USE_FIELDS, input);
    const [extra] = Object.keys(server);
    if (kind === "local" && extra !== undefined)
      throw invalidField(extra, "goes with remote only", "Leave it out.");
    const backend = kind === "remote" ? backendIn(server) : undefined;
    if (backend) await confirmHuman("send all memory to a server");
    if (backend) save(home, backend);
    else rmSync(backendFile(home), { force: true });
    const signIn =
      backend && !process.env.ROOKERY_TOKEN
        ? " If you have not yet, run `rookery login`, or set ROOKERY_TOKEN."
        : "";
    await terminal.result(
      { backend: kind, home, ...backend },
      (result) => `${showBackend(result)}\nRestart any harness that is running.${signIn}`,
    );
    return undefined;
  },
};

export const statusCommand: Loaded = {
  summary: "Show where this home's commands go, and whether that server takes your credential",
  fields: {},
  async run(invocation) {
    const { terminal, home } = invocation;
    const backend = readBackend(home);
    const outcome = backend && (await teamOf(invocation, backend)("whoami").catch(asRookeryError));
    const failure = outcome instanceof Error ? outcome : undefined;
    const status = {
      backend: backend ? "remote" : "local",
      home,
      ok: !failure,
      ...(outcome instanceof Error ? { problem: outcome.message } : outcome),
      ...backend,
    };
    await terminal.result(defined(status), showBackend);
    return failure && EXIT_CODES[failure.code];
  },
};

export const allowCommand: Loaded = {
  summary:
    "Say that findings are no secrets, so that the server takes texts that have them. They are remembered",
  fields: ALLOW_FIELDS,
  async run({ input, terminal, home }) {
    const { codes } = parseInput(ALLOW_FIELDS, input);
    // What is given in a code's place may well be the secret, which must not be saved or shown.
    if (!codes.every((code) => /^[0-9a-f]{8}$/.test(code)))
      throw invalidField("codes", "holds something that is no finding's code", "Give its eight characters.");
    const backend = requireBackend(home);
    const allow = [...new Set([...(backend.allow ?? []), ...codes])];
    save(home, { ...backend, allow });
    await terminal.result(
      { allow },
      () => `Allowed: ${allow.join(", ")}. A running MCP server learns of it when it restarts.`,
    );
    return undefined;
  },
};

export const whoamiCommand: Loaded = {
  summary: "Show who you act as",
  fields: {},
  async run(invocation) {
    const { terminal, home } = invocation;
    const backend = readBackend(home);
    await terminal.result(
      backend
        ? { ...(await teamOf(invocation, backend)("whoami")), url: backend.url }
        : { actor: await localActor(invocation), home },
      showIdentity,
    );
    return undefined;
  },
};

/** The store is asked, since the name may be an alias, or nobody's. */
async function localActor({ harness, agent = harness, connect }: Invocation): Promise<Actor> {
  if (agent === undefined) return LOCAL_HUMAN;
  return { kind: "agent", id: (await connect().run("agent.show", { id: agent })).id };
}

function save(home: string, backend: Backend): void {
  writeAtomically(backendFile(home), `${JSON.stringify(backend, undefined, 2)}\n`);
}
