import { isSecureEndpoint } from "../api/sign-in.js";
import { RookeryError } from "../core/errors.js";
import { oauth } from "./libraries.js";
import type { Credential, Renewal, SignInClient } from "./stored.js";

// Requests to the team's OpenID provider. The library follows no redirect.

const WAIT_SECONDS = 10;
const RENEW_EARLY_MS = 60_000;

export async function discover({ issuer, clientId }: SignInClient): Promise<oauth.Configuration> {
  if (!isSecureEndpoint(issuer)) throw insecure();
  const address = new URL(issuer);
  const provider = await asking(issuer, () =>
    oauth.discovery(address, clientId, undefined, oauth.None(), {
      timeout: WAIT_SECONDS,
      execute: address.protocol === "http:" ? [oauth.allowInsecureRequests] : [],
    }),
  );
  const { authorization_endpoint, token_endpoint, revocation_endpoint } = provider.serverMetadata();
  const endpoints = [authorization_endpoint, token_endpoint, revocation_endpoint ?? issuer];
  if (!endpoints.every((endpoint = "") => isSecureEndpoint(endpoint))) throw insecure();
  return provider;
}

export async function refresh(renewal: Renewal): Promise<Credential> {
  const provider = await discover(renewal);
  const tokens = await asking(renewal.issuer, () =>
    oauth.refreshTokenGrant(provider, renewal.token, { resource: renewal.resource }),
  );
  return credentialOf(tokens, renewal, renewal.token);
}

/** False where the provider has no way to. */
export async function revoke(renewal: Renewal): Promise<boolean> {
  const provider = await discover(renewal);
  if (provider.serverMetadata().revocation_endpoint === undefined) return false;
  await asking(renewal.issuer, () =>
    oauth.tokenRevocation(provider, renewal.token, { token_type_hint: "refresh_token" }),
  );
  return true;
}

/** A provider that does not rotate refresh tokens sends none with a refresh, and `earlier` stays good. */
export function credentialOf(
  tokens: oauth.TokenEndpointResponse,
  client: SignInClient,
  earlier?: string,
): Credential {
  const { access_token: token, expires_in: seconds, refresh_token: next = earlier } = tokens;
  const renewal = next === undefined ? undefined : { ...client, token: next };
  if (seconds === undefined) return { token, renewal };
  const expires = Date.now() + seconds * 1000;
  return { token, renewal, expires, renewAt: expires - Math.min(RENEW_EARLY_MS, seconds * 500) };
}

/** The library's errors hold the provider's whole answer, tokens and all, so only a code is passed on. */
export async function asking<Result>(issuer: string, request: () => Promise<Result>): Promise<Result> {
  try {
    return await request();
  } catch (error) {
    const refused =
      error instanceof oauth.AuthorizationResponseError ||
      (error instanceof oauth.ResponseBodyError && error.status < 500 && error.status !== 429);
    if (refused)
      throw new RookeryError(
        "unauthorized",
        `${issuer} refused the sign-in (${/^[a-z_]{1,40}$/.test(error.error) ? error.error : "no known reason"}).`,
        "Run `rookery login` again. If it is refused too, ask whoever runs the provider.",
      );
    const { code, cause } = error as { code?: unknown; cause?: { code?: unknown } };
    const reason = [code, cause?.code].find((one) => typeof one === "string" && /^[A-Z_]+$/.test(one));
    throw new RookeryError(
      "unreachable",
      `${issuer} gave no usable answer (${(reason as string | undefined) ?? "no known reason"}).`,
      "Check that the provider runs, and try again.",
    );
  }
}

function insecure(): RookeryError {
  return new RookeryError(
    "unauthorized",
    "The server's OpenID provider lacks an https address for signing in.",
    "Tell whoever runs the server. Plain HTTP works on loopback only.",
  );
}
