import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { toIso } from "../../core/time.js";
import { type SignIn, unauthorized } from "../../features/team/tokens.js";
import { readSecureUrl } from "../api/protocol.js";
import { isSecureEndpoint, type ResourceMetadata, SIGN_IN_SCOPES } from "../api/sign-in.js";
import { oauth } from "../oauth/libraries.js";
import { createRemoteJWKSet, type JWTVerifyGetKey, joseErrors, jwtVerify } from "./libraries.js";
import type { Provider } from "./site.js";

interface ProviderSettings {
  readonly issuer?: string;
  readonly clientId?: string;
  readonly audience?: string;
}

interface Signer {
  /** As the provider spells it, which is what its tokens have. */
  readonly issuer: string;
  readonly keys: JWTVerifyGetKey;
}

/** With a symmetric one, whoever could check a token could make one. */
const ALGORITHMS = [
  ...["RS", "PS", "ES"].flatMap((family) => [256, 384, 512].map((bits) => family + bits)),
  "EdDSA",
  "Ed25519",
];
const WAIT_MS = 5000;
/** A token from a provider whose clock is ahead would otherwise not be valid yet. */
const SKEW_SECONDS = 30;

/** It is first asked when one of its tokens comes, so the server starts, and takes its own, without it. */
export function providerOf(settings: ProviderSettings, url: () => string): Provider | undefined {
  const { issuer, clientId, audience } = settings;
  if (issuer === undefined) {
    if (clientId === undefined && audience === undefined) return undefined;
    throw invalidField("issuer", "is missing", "Give the address of the team's OpenID provider.");
  }
  const address = readSecureUrl(issuer, "issuer");
  if (clientId === undefined)
    throw invalidField(
      "clientId",
      "is missing",
      "Register a public client at the provider, and give its id.",
    );

  let found: Promise<Signer> | undefined;
  const signer = (): Promise<Signer> =>
    (found ??= discover(address, clientId).catch((cause: unknown) => {
      found = undefined;
      throw unreachable(cause);
    }));

  return {
    // A client that reads the resource as a URL adds the slash.
    verify: (bearer) => verify(bearer, signer, audience === undefined ? [url(), `${url()}/`] : [audience]),
    metadata: (): ResourceMetadata => ({
      resource: url(),
      resource_name: "Rookery",
      authorization_servers: [issuer],
      bearer_methods_supported: ["header"],
      scopes_supported: SIGN_IN_SCOPES,
      rookery_client_id: clientId,
    }),
  };
}

async function discover(address: URL, clientId: string): Promise<Signer> {
  const found = await oauth.discovery(address, clientId, undefined, undefined, {
    timeout: WAIT_MS / 1000,
    execute: address.protocol === "http:" ? [oauth.allowInsecureRequests] : [],
  });
  const { issuer, jwks_uri: keys = "" } = found.serverMetadata();
  if (!isSecureEndpoint(keys)) throw new Error("The provider names no https address for its keys.");
  return {
    issuer,
    keys: createRemoteJWKSet(new URL(keys), { timeoutDuration: WAIT_MS, cooldownDuration: WAIT_MS }),
  };
}

async function verify(bearer: string, signer: () => Promise<Signer>, audience: string[]): Promise<SignIn> {
  // This runs only for a well-formed token, so a mistyped one is never blamed on the provider.
  const keyOf: JWTVerifyGetKey = async (header, token) => {
    const { keys } = await signer();
    try {
      return await keys(header, token);
    } catch (error) {
      const { JWKSNoMatchingKey, JWKSMultipleMatchingKeys } = joseErrors;
      throw error instanceof JWKSNoMatchingKey || error instanceof JWKSMultipleMatchingKeys
        ? error
        : unreachable(error);
    }
  };
  const { payload } = await jwtVerify(bearer, keyOf, {
    algorithms: ALGORITHMS,
    audience,
    requiredClaims: ["exp"],
    clockTolerance: SKEW_SECONDS,
  }).catch((error: unknown) => {
    throw error instanceof RookeryError ? error : refusalOf(error);
  });

  const { iss, sub, exp = 0, email, email_verified: verified } = payload;
  if (iss !== (await signer()).issuer) throw wrongClaim("iss");
  if (typeof sub !== "string" || sub === "") throw wrongClaim("sub");
  if (exp * 1000 <= Date.now()) throw expired();
  return {
    logins: verified === true && typeof email === "string" ? [sub, email.toLowerCase()] : [sub],
    expires: toIso(Math.min(exp * 1000, Date.now() + LIMITS.tokens.mostMs)),
  };
}

function refusalOf(error: unknown): RookeryError {
  if (error instanceof joseErrors.JWTExpired) return expired();
  if (error instanceof joseErrors.JWTClaimValidationFailed) return wrongClaim(error.claim);
  return unauthorized("The token is neither this workspace's nor a JWT that the team's provider signed.");
}

function expired(): RookeryError {
  return unauthorized("The provider's token has expired.");
}

function wrongClaim(claim: string): RookeryError {
  return unauthorized(`The provider's token lacks the "${claim}" that this server needs.`);
}

function unreachable(cause: unknown): RookeryError {
  return new RookeryError(
    "unreachable",
    "The OpenID provider's keys cannot be fetched.",
    "Check that it runs, and the server's --issuer.",
    { cause },
  );
}
