import { asRookeryError, hasCode, invalidField } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import { oneLine, plural } from "../../core/text.js";
import type { Loaded } from "../../engine/command.js";
import { asFlag, flag, integer } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { lines } from "../../engine/text.js";
import { plainId, readActorId } from "../../features/agents/identity.js";
import { INVITATION } from "../../features/team/access.js";
import { showIdentity } from "../../features/team/text.js";
import { type Backend, readBackend } from "../remote/backend.js";
import { askKeychain } from "../remote/keychain/ask.js";
import type { Credential, Renewal } from "../remote/stored.js";
import { requireBackend, type TeamClient, teamClient } from "../remote/team-client.js";
import { backendIn, SERVER_FIELDS } from "./backend.js";
import { readToken, sendToBrowser } from "./login-prompts.js";

const USUAL_WAIT_SECONDS = 300;

const LOGIN_FIELDS = {
  ...SERVER_FIELDS,
  withToken: flag("Store a token from standard input instead. An invitation is traded for one"),
  open: asFlag(flag("Only print the address: do not open a browser"), { usuallyOn: true }),
  port: integer("The port of 127.0.0.1 that the browser comes back to: a free one unless given", 65_535),
  wait: asFlag(integer(`Seconds to wait for the browser: ${USUAL_WAIT_SECONDS} unless given`, 3600), {
    placeholder: "SECONDS",
  }),
};

export const loginCommand: Loaded = {
  summary: "Sign in to this home's server, or the one named. The credential goes into the system's keychain",
  fields: LOGIN_FIELDS,
  async run({ input, terminal, home }) {
    const { url, workspace, withToken, ...browser } = parseInput(LOGIN_FIELDS, input);
    const [extra] = Object.keys(browser);
    if (withToken && extra !== undefined) throw invalidField(extra, "is for the browser", "Leave it out.");
    const backend = serverOf(home, url, workspace);
    // An invitation works once, and a sign-in takes the person's time.
    await askKeychain("check", backend, {});

    const credential = withToken
      ? await lasting(backend, home, await readToken(terminal))
      : await (await import("../remote/sign-in.js")).signIn(backend, {
          port: browser.port ?? 0,
          waitSeconds: browser.wait ?? USUAL_WAIT_SECONDS,
          visit: (address) => sendToBrowser(address, browser.open !== false),
        });
    const identity = await teamWith(backend, home, credential.token)("whoami");
    const agent = identity.actor.kind === "agent" ? plainId(identity.actor.id) : undefined;
    await askKeychain("store", backend, { ...credential, agent });

    const renews = credential.renewal !== undefined;
    const result = { ...identity, url: backend.url, renews, tokenInEnvironment: hasTokenInEnvironment() };
    await terminal.result(result, () =>
      lines(
        `Signed in as ${showIdentity(result)}${renews ? " It renews itself." : ""}`,
        result.tokenInEnvironment
          ? "ROOKERY_TOKEN is set, and is used instead until you unset it."
          : undefined,
      ),
    );
    return undefined;
  },
};

export const logoutCommand: Loaded = {
  summary: "Remove a workspace's credentials from the keychain: all of them, or with --as that agent's",
  fields: SERVER_FIELDS,
  async run({ input, terminal, home, agent }) {
    const { url, workspace } = parseInput(SERVER_FIELDS, input);
    const backend = serverOf(home, url, workspace);
    const removed = await askKeychain("remove", backend, { agent: agent && readActorId(agent, "agent") });
    const renewal = removed.find((one) => one.renewal)?.renewal;
    const result = defined({
      url: backend.url,
      workspace: backend.workspace,
      removed: removed.length,
      ...(renewal && (await revocationOf(renewal))),
      tokenInEnvironment: hasTokenInEnvironment(),
    });
    await terminal.result(result, ({ revoked, problem, tokenInEnvironment }) =>
      lines(
        oneLine(
          `Removed ${plural(removed.length, "credential")} for ${backend.workspace} at ${backend.url}.`,
        ),
        revoked ? "The provider has revoked the sign-in." : undefined,
        problem && oneLine(`The sign-in was not revoked: ${problem} End it at the provider.`),
        tokenInEnvironment ? "ROOKERY_TOKEN is still set, and is used until you unset it." : undefined,
      ),
    );
    return undefined;
  },
};

/** What is not given is the home's. */
function serverOf(home: string, url: string | undefined, workspace: string | undefined): Backend {
  if (url !== undefined && workspace !== undefined) return backendIn({ url, workspace });
  const own = (url ?? workspace) === undefined ? requireBackend(home) : readBackend(home);
  return backendIn({ url: url ?? own?.url, workspace: workspace ?? own?.workspace });
}

function teamWith(backend: Backend, home: string, token: string): TeamClient {
  return teamClient(backend, { token, implied: false }, home);
}

async function lasting(backend: Backend, home: string, token: string): Promise<Credential> {
  const team = teamWith(backend, home, token);
  const isInvitation = await team("whoami").then(
    ({ scope }) => scope === INVITATION,
    (error: unknown) => {
      // It may be one that an earlier try has traded, whose answer was lost.
      if (hasCode(error, "unauthorized")) return true;
      throw error;
    },
  );
  return { token: isInvitation ? (await team("token.create")).token : token };
}

/** The credential is gone from this machine by now, so a provider that fails does not fail the command. */
async function revocationOf(renewal: Renewal): Promise<{ revoked: boolean; problem?: string }> {
  const { revoke } = await import("../remote/provider.js");
  return revoke(renewal).then(
    (revoked) => (revoked ? { revoked } : { revoked, problem: `${renewal.issuer} has no way to.` }),
    (error: unknown) => ({ revoked: false, problem: asRookeryError(error).problem }),
  );
}

function hasTokenInEnvironment(): boolean {
  return Boolean(process.env.ROOKERY_TOKEN?.trim());
}
