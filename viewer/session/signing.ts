import type { StartedSignIn } from "../../src/adapters/api/viewer.js";
import type { TeamResultOf } from "../../src/features/team/table.js";
import { storeCredential, storedCredential } from "./credential.js";
import { ApiError } from "./errors.js";
import { post, send } from "./wire.js";

// Signing in to a team's server, and out.

const [PENDING, WORKSPACE] = ["rookery.sign-in", "rookery.workspace"];
/** A provider's own token may last only minutes, so it is traded for one of the workspace's. */
const SIGN_IN_LASTS = "12h";

interface Away extends Omit<StartedSignIn, "address"> {
  readonly workspace: string;
  /** Where in the viewer the person was going. */
  readonly hash: string;
}

let refusal: ApiError | undefined;

/** Why there is no session, if the person had tried for one. */
export function lastRefusal(): ApiError | undefined {
  return refusal;
}

export function noteRefusal(error: ApiError): void {
  refusal = error;
}

export function lastWorkspace(): string {
  return localStorage.getItem(WORKSPACE) ?? "";
}

export async function signInWithToken(workspace: string, token: string): Promise<void> {
  // A header cannot carry anything else, and the failure would look like the network's.
  if (!/^[!-~]+$/.test(token))
    throw new ApiError("invalid_input", "That is not a token.", "Paste it alone, with no other text.");
  const { scope } = await post<TeamResultOf<"whoami">>({ workspace, token }, "whoami");
  // Trading it here would leave the member's only token in a browser.
  if (scope === "invitation")
    throw new ApiError(
      "forbidden",
      "That token is an invitation.",
      "Trade it with `rookery login --with-token`, then paste one from `rookery token create`.",
    );
  localStorage.setItem(WORKSPACE, workspace);
  storeCredential({ workspace, token });
  location.reload();
}

export async function signInAtProvider(workspace: string): Promise<void> {
  const { address, ...pending } = await send<StartedSignIn>("sign-in/start", {});
  localStorage.setItem(WORKSPACE, workspace);
  sessionStorage.setItem(
    PENDING,
    JSON.stringify({ ...pending, workspace, hash: location.hash } satisfies Away),
  );
  location.assign(address);
}

/** For when the provider has sent the browser back. If that failed, it notes why and gives false. */
export async function finishSignIn(query: URLSearchParams): Promise<boolean> {
  const away = JSON.parse(sessionStorage.getItem(PENDING) ?? "null") as Away | null;
  sessionStorage.removeItem(PENDING);
  try {
    if (away?.state !== query.get("state"))
      throw new ApiError("unauthorized", "That sign-in was not started in this tab.", "Sign in again.");
    const { workspace, hash, ...pending } = away;
    if (hash) location.replace(hash);
    const given = await send<{ token: string }>("sign-in/finish", { ...pending, query: query.toString() });
    const { token, id } = await post<TeamResultOf<"token.create">>({ workspace, ...given }, "token.create", {
      input: { expires: SIGN_IN_LASTS },
    });
    storeCredential({ workspace, token, id });
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    noteRefusal(error);
    return false;
  }
}

export async function signOut(): Promise<void> {
  const credential = storedCredential();
  storeCredential(undefined);
  // Nobody has the token any more, so one that cannot be revoked now may as well run out.
  if (credential?.id)
    await post(credential, "token.revoke", { input: { id: credential.id } }).catch(() => {});
  location.reload();
}
