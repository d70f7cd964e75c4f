import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { SignJWT } from "jose";
import { Provider } from "oidc-provider";
import { onTestFinished, vi } from "vitest";

export const CLIENT_ID = "rookery-cli";
const HOUR = 3600;

/** A server on a free port of loopback, until the test ends. */
export async function listening(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A real OpenID provider. It rotates refresh tokens, and ends a sign-in whose token is used twice. */
export async function newProvider() {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  /** A test changes these as it goes. */
  const state = {
    /** Whoever is at the browser. With none, they decline. */
    person: "ann-1",
    claims: {},
    /** The life that clients are told a token has, in place of waiting for its real one to end. */
    statedSeconds: undefined,
    down: false,
    beforeToken: async () => {},
  };
  const [issued, grants] = [[], []];

  const issuer = await listening(async (request, response) => {
    if (state.down) return response.writeHead(503).end();
    if (request.url === "/token") await state.beforeToken();
    if (!request.url.startsWith("/interaction/")) return provider.callback()(request, response);
    if (!state.person) return provider.interactionFinished(request, response, { error: "access_denied" });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: state.person, clientId: CLIENT_ID });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, "email");
    const result = { login: { accountId: state.person }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  // It warns that its storage is in memory.
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT_ID,
        application_type: "native",
        token_endpoint_auth_method: "none",
        grant_types: ["authorization_code", "refresh_token"],
        redirect_uris: ["http://127.0.0.1/callback", "http://127.0.0.1/ui/"],
        id_token_signed_response_alg: "ES256",
      },
    ],
    jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: "one" }] },
    cookies: { keys: ["for tests"] },
    claims: { email: ["email", "email_verified"] },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    extraTokenClaims: () => state.claims,
    rotateRefreshToken: true,
    ttl: {
      ...Object.fromEntries(
        ["Grant", "IdToken", "Interaction", "RefreshToken", "Session"].map((kind) => [kind, 10 * HOUR]),
      ),
      AccessToken: HOUR,
    },
    features: {
      devInteractions: { enabled: false },
      revocation: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: () => ({
          scope: "email",
          accessTokenFormat: "jwt",
          jwt: { sign: { alg: "ES256" } },
        }),
      },
    },
  });
  warn.mockRestore();
  provider.on("grant.success", ({ oidc, body }) => {
    body.expires_in = state.statedSeconds ?? body.expires_in;
    grants.push(oidc.params.grant_type);
    issued.push(...[body.access_token, body.refresh_token].filter(Boolean));
  });
  provider.on("grant.error", (_context, error) => grants.push(error.error));

  return {
    issuer,
    state,
    /** Every access and refresh token so far. */
    issued,
    /** What came of each request for tokens. */
    grants,
    settings: { issuer, clientId: CLIENT_ID },
    findRefreshToken: (token) => provider.RefreshToken.find(token),
    /** A token with the provider's signature, and claims that it would not give. */
    sign: (claims, key = privateKey, alg = "ES256") =>
      new SignJWT({ iss: issuer, sub: "ann-1", exp: Math.floor(Date.now() / 1000) + HOUR, ...claims })
        .setProtectedHeader({ alg, kid: "one" })
        .sign(key),
  };
}

/** Follows the provider's redirects as a browser does, and gives the address that it is sent back to. */
export async function browse(start) {
  const cookies = new Map();
  let address = new URL(start);
  for (const { origin } = address; address.origin === origin; ) {
    const headers = { Cookie: [...cookies.values()].join("; ") };
    const response = await fetch(address, { headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    if (!response.headers.has("Location")) throw new Error(await response.text());
    address = new URL(response.headers.get("Location"), address);
  }
  return address;
}
