import { asking, discover, type SignInClient } from "../oauth/client.js";
import { oauth } from "../oauth/libraries.js";
import type { Credential, Renewal } from "./stored.js";

// The life of a sign-in at the team's OpenID provider.

const RENEW_EARLY_MS = 60_000;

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
