import { generateKeyPairSync, randomBytes } from "node:crypto";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { UnsecuredJWT } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { browse, CLIENT_ID, newProvider } from "../support/provider.js";
import { newServer } from "../support/server.js";

async function newTeam(settings = {}) {
  const provider = await newProvider();
  const server = await newServer({ ...provider.settings, ...settings });
  const admin = await server.tokenOf("root");
  await server.post(admin, "member.add", { input: { name: "ann", login: "ann-1" } });
  const whoami = async (token) => {
    const { status, result, error } = await server.post(await token, "whoami");
    return [status, result?.member ?? error.code];
  };
  return { provider, server, admin, whoami };
}

test("a token counts only with the provider's signature, its issuer, this audience and time left", async () => {
  const { provider, server, whoami } = await newTeam();
  const { sign, issuer } = provider;
  const [aud, now] = [server.url, Math.floor(Date.now() / 1000)];
  const wrong = {
    "another issuer": sign({ aud, iss: `${issuer}/other` }),
    "no issuer": sign({ aud, iss: undefined }),
    "another audience": sign({ aud: "https://other.example.com" }),
    "an ID token": sign({ aud: CLIENT_ID }),
    "no audience": sign({}),
    expired: sign({ aud, exp: now - 1 }),
    "no expiry": sign({ aud, exp: undefined }),
    "not yet valid": sign({ aud, nbf: now + 600 }),
    "no subject": sign({ aud, sub: undefined }),
    "another key": sign({ aud }, generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey),
    "a shared secret": sign({ aud }, randomBytes(32), "HS256"),
    "alg none": new UnsecuredJWT({ aud, iss: issuer, sub: "ann-1", exp: now + 600 }).encode(),
    "no JWT": "opaque",
  };
  for (const [name, token] of Object.entries(wrong))
    expect([name, ...(await whoami(token))]).toEqual([name, 401, "unauthorized"]);
  for (const claims of [{ aud }, { aud: ["other", aud] }, { aud, nbf: now + 5 }, { aud, exp: 1e15 }])
    expect(await whoami(sign(claims))).toEqual([200, "ann"]);
  expect(server.logs.join("")).not.toContain("eyJ");
});

test("a member is found by subject, then by a verified email address, until they are removed", async () => {
  const { provider, server, admin, whoami } = await newTeam({ audience: "memory" });
  await server.post(admin, "member.add", { input: { name: "bob", login: "bob@example.com" } });
  const bob = { aud: "memory", sub: "bob-2", email: "Bob@Example.com", email_verified: true };
  const as = (claims) => whoami(provider.sign({ ...bob, ...claims }));

  expect(await as({})).toEqual([200, "bob"]);
  expect(await as({ sub: "ann-1" })).toEqual([200, "ann"]);
  expect(await as({ aud: server.url })).toEqual([401, "unauthorized"]);
  for (const email_verified of [false, "true", undefined])
    expect(await as({ email_verified })).toEqual([403, "forbidden"]);
  await server.post(admin, "member.remove", { input: { name: "bob" } });
  expect(await as({})).toEqual([403, "forbidden"]);
});

test("while the provider is down its tokens get 503, and Rookery's own work as before", async () => {
  const { provider, server, admin, whoami } = await newTeam();
  const token = provider.sign({ aud: server.url });
  provider.state.down = true;
  expect(await whoami(token)).toEqual([503, "unreachable"]);
  expect(await whoami("mistyped")).toEqual([401, "unauthorized"]);
  expect(await whoami(admin)).toEqual([200, "root"]);
  provider.state.down = false;
  expect(await whoami(token)).toEqual([200, "ann"]);
});

test.each([
  [{ issuer: "http://id.invalid", clientId: CLIENT_ID }, "issuer"],
  [{ issuer: "https://id.invalid" }, "clientId"],
  [{ audience: "memory" }, "issuer"],
])("the server does not start with %j", async (settings, field) => {
  await expect(newServer(settings)).rejects.toMatchObject({ code: "invalid_input", details: { field } });
});

test("an MCP client finds the provider from a refusal, signs in and gets the tools", async () => {
  const { server } = await newTeam();
  const kept = {};
  const redirectUrl = "http://127.0.0.1/callback";
  const authProvider = {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: () => ({ client_id: CLIENT_ID }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => (kept.discovery = discovery),
    redirectToAuthorization: async (address) => (kept.answer = await browse(address)),
  };
  const address = new URL(`${server.url}/v1/workspaces/${server.workspace}/mcp`);
  const transport = () => new StreamableHTTPClientTransport(address, { authProvider });
  const [first, client] = [transport(), new Client({ name: "test", version: "1" })];
  onTestFinished(() => client.close());

  await expect(client.connect(first)).rejects.toThrow(/unauthorized/i);
  await first.finishAuth(kept.answer.searchParams);
  await client.connect(transport());
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("recall");
});
