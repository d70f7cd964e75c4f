import { RookeryError } from "../../core/errors.js";
import { isSecureEndpoint } from "../api/sign-in.js";
import { oauth } from "./libraries.js";

// Requests to the team's OpenID provider, for `rookery login` and for the viewer. The library follows no redirect.

/** Whom a sign-in goes through, and what it is for. */
export interface SignInClient {
  readonly issuer: string;
  readonly clientId: string;
  readonly resource: string;
}

/** What whoever started a sign-in keeps until the browser comes back. */
export interface Pending {
  readonly state: string;
  readonly verifier: string;
}

const WAIT_SECONDS = 10;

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

export function newPending(): Pending {
  return { state: oauth.randomState(), verifier: oauth.randomPKCECodeVerifier() };
}

/** Where the authorization code flow with PKCE starts. */
export async function signInAddress(
  provider: oauth.Configuration,
  { state, verifier }: Pending,
  asked: { redirect_uri: string; scope: string; resource: string; prompt?: string },
): Promise<string> {
  const challenge = await oauth.calculatePKCECodeChallenge(verifier);
  const proof = { state, code_challenge: challenge, code_challenge_method: "S256" };
  return oauth.buildAuthorizationUrl(provider, { ...asked, ...proof }).href;
}

/** `answer` is the address that the browser came back to. */
export function redeemCode(
  provider: oauth.Configuration,
  { issuer, resource }: SignInClient,
  { state, verifier }: Pending,
  answer: URL,
): Promise<oauth.TokenEndpointResponse> {
  const checks = { pkceCodeVerifier: verifier, expectedState: state };
  return asking(issuer, () => oauth.authorizationCodeGrant(provider, answer, checks, { resource }));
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
