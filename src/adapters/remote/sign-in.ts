import { RookeryError } from "../../core/errors.js";
import { quote } from "../../core/text.js";
import { METADATA_PATH, type ResourceMetadata, SIGN_IN_SCOPES } from "../api/sign-in.js";
import { discover, newPending, redeemCode, type SignInClient, signInAddress } from "../oauth/client.js";
import type { Backend } from "./backend.js";
import { listenForCallback } from "./callback.js";
import { credentialOf } from "./provider.js";
import type { Credential } from "./stored.js";

export interface Browsing {
  /** With 0, a free one. */
  readonly port: number;
  readonly waitSeconds: number;
  /** Gets the person to that address. */
  readonly visit: (address: string) => void;
}

const METADATA_WAIT_MS = 10_000;

/** The authorization code flow with PKCE, as RFC 8252 has it for a native program. */
export async function signIn(backend: Backend, { port, waitSeconds, visit }: Browsing): Promise<Credential> {
  const client = await clientOf(backend);
  const provider = await discover(client);
  const pending = newPending();
  const callback = await listenForCallback(port, pending.state);
  try {
    const address = await signInAddress(provider, pending, {
      redirect_uri: callback.address,
      scope: SIGN_IN_SCOPES.join(" "),
      // OpenID Connect gives offline access only with this.
      prompt: "consent",
      resource: client.resource,
    });
    visit(address);
    return credentialOf(
      await redeemCode(provider, client, pending, await callback.arrival(waitSeconds)),
      client,
    );
  } finally {
    callback.close();
  }
}

async function clientOf({ url }: Backend): Promise<SignInClient> {
  const { resource, authorization_servers: issuers, rookery_client_id: clientId } = await metadataAt(url);
  const issuer: unknown = Array.isArray(issuers) ? issuers[0] : undefined;
  if (typeof resource !== "string" || typeof issuer !== "string" || typeof clientId !== "string")
    throw new RookeryError(
      "wrong_state",
      `${url} names no OpenID provider.`,
      "Get a token or an invitation from an admin, and give it to `rookery login --with-token`.",
    );
  // Otherwise one server could have itself sent a token that is meant for another.
  if (resource !== url)
    throw new RookeryError(
      "unauthorized",
      `${url} asks for a sign-in to another address, ${quote(resource)}.`,
      "Use that address if you trust it, or have the server's --public-url corrected.",
    );
  return { issuer, clientId, resource };
}

async function metadataAt(url: string): Promise<Partial<ResourceMetadata>> {
  const unreachable = (problem: string, cause?: unknown): RookeryError =>
    new RookeryError("unreachable", `${url} ${problem}.`, "Check the address, and that the server runs.", {
      cause,
    });
  const response = await fetch(url + METADATA_PATH, {
    redirect: "manual",
    signal: AbortSignal.timeout(METADATA_WAIT_MS),
  }).catch((cause: unknown) => {
    throw unreachable("cannot be reached", cause);
  });
  const metadata: unknown = await response.json().catch(() => undefined);
  if (response.status === 404) return {};
  if (response.ok && metadata) return metadata;
  throw unreachable(`did not say how to sign in (status ${response.status})`);
}
