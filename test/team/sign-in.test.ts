import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { withFileLock } from "../../src/store/sqlite/file-lock.js";
import { HAS_KEYCHAIN } from "../support/keychain-notice.js";
import { filesIn } from "../support/machines.js";
import { browse, listening, newProvider } from "../support/provider.js";
import { finished, scratch } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { homeAt, newWorld, PATIENTLY } from "./sign-in-support.js";

const PROMPT = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "one", prompt: "Hello" });
const refusal = (code, words) => ({ error: { code, message: expect.stringContaining(words) } });

describe.skipIf(!HAS_KEYCHAIN)("with a keychain", () => {
  test("a member signs in, works as an agent too, and signs out, and no credential shows anywhere", async () => {
    const { provider, keychain, server, home, leaked } = await newWorld();
    provider.state.claims = { groups: "g".repeat(3000) };
    const bin = scratch();
    const opened = join(bin, "opened");
    writeFileSync(join(bin, "xdg-open"), `#!/bin/sh\nprintf '%s\\n' "$@" > ${opened}\n`, { mode: 0o755 });

    const { address, result } = await home.startLogin([], { PATH: bin });
    await vi.waitFor(() => expect(readFileSync(opened, "utf8")).toBe(`${address.href}\n`), PATIENTLY);
    const asked = Object.fromEntries(address.searchParams);
    expect(asked).toMatchObject({ code_challenge_method: "S256", resource: server.url });
    for (const stray of ["/favicon.ico", "/callback?code=x&state=wrong", "/callback?error=access_denied"])
      expect((await fetch(new URL(stray, asked.redirect_uri))).status).toBe(404);
    const answer = await browse(address);
    await fetch(answer);
    expect(await result).toMatchObject({ exit: 0, member: "ann", renews: true });

    const sizes = (await keychain.entries()).map(({ password }) => password.length);
    expect(sizes.length).toBeGreaterThan(1);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(2560);
    expect(await home.json(["agent", "create", "codex"])).toMatchObject({ exit: 0 });
    expect(await home.json(["whoami", "--as", "codex"])).toMatchObject({ actor: { id: "codex@ann" } });
    const program = `const rookery = await (await import("rookery")).open();
      await rookery.remember({ text: "Staging listens on 6432" });
      console.log((await rookery.recall({ query: "staging" })).hits[0].text);
      await rookery.close();`;
    const library = spawn(process.execPath, ["--input-type=module", "-e", program], { env: home.env });
    expect(await finished(library)).toEqual({ status: 0, stdout: "Staging listens on 6432\n", stderr: "" });
    expect(leaked([...provider.issued, answer.searchParams.get("code")])).toEqual([]);
    expect(readdirSync(home.home)).toEqual(["backend.json", "folders.json"]);

    expect(await provider.findRefreshToken(provider.issued[1])).toBeDefined();
    const { stdout } = await home.cli(["logout"], { env: { ROOKERY_TOKEN: "rook_other" } });
    expect(stdout).toMatch(/^Removed 1 credential .*\n.*has revoked.*\nROOKERY_TOKEN is still set/);
    expect(await provider.findRefreshToken(provider.issued[1])).toBeUndefined();
    expect(await keychain.entries()).toEqual([]);
    expect(await home.json(["whoami"])).toMatchObject(refusal("unauthorized", "rookery login"));
  });

  test("processes of two homes that need a refresh at once use the refresh token once", async () => {
    const world = await newWorld();
    const { provider, home, locks, leaked } = world;
    provider.state.statedSeconds = 0;
    await home.login();

    // A hook that gives up during a refresh must not lose the rotated token.
    let answer;
    const held = new Promise<void>((resolve) => (answer = resolve));
    provider.state.beforeToken = () => held;
    expect(await home.cli(["hook", "--harness", "claude"], { input: PROMPT })).toMatchObject({ status: 0 });
    const lock = await vi.waitUntil(() => locks()[0], PATIENTLY);
    await vi.waitUntil(() => withFileLock(lock, 0, async () => false).catch(() => true), PATIENTLY);
    answer();
    await withFileLock(lock, PATIENTLY.timeout, async () => {});
    expect(provider.grants).toEqual(["authorization_code", "refresh_token"]);

    provider.state.statedSeconds = undefined;
    const other = world.anotherHome();
    const all = await Promise.all([home, other, home, other].map(({ json }) => json(["whoami"])));
    expect(all.map(({ member, error }) => member ?? error)).toEqual(["ann", "ann", "ann", "ann"]);
    expect(provider.grants).toEqual(["authorization_code", "refresh_token", "refresh_token"]);
    expect(leaked(provider.issued)).toEqual([]);
  });

  test("a token that the server refuses is refreshed, and a sign-in that has ended says so", async () => {
    const { provider, server, admin, home } = await newWorld();
    await home.login();
    // The server is in this process, so only its clock runs ahead.
    const skip = (hours) => vi.setSystemTime(Date.now() + hours * 3_600_000);
    try {
      skip(1.1);
      expect(await home.json(["whoami"])).toMatchObject({ member: "ann", url: server.url });
      expect(provider.grants).toEqual(["authorization_code", "refresh_token"]);
      await admin("member.remove", { name: "ann" });
      expect(await home.json(["whoami"])).toMatchObject(refusal("forbidden", "no member"));
      skip(24);
      expect(await home.json(["whoami"])).toMatchObject(refusal("unauthorized", "invalid_grant"));
    } finally {
      vi.useRealTimers();
    }
    provider.state.down = true;
    expect(await home.json(["logout"])).toMatchObject({ exit: 0, removed: 1, revoked: false });
  });

  test("a sign-in that fails stores nothing", async () => {
    const { provider, keychain, server, home } = await newWorld();
    const late = await home.startLogin(["--no-open", "--wait", "1"]);
    provider.state.person = "eve-3";
    expect(await home.login()).toMatchObject(refusal("forbidden", "eve-3"));
    provider.state.person = undefined;
    expect(await home.login()).toMatchObject(refusal("unauthorized", "access_denied"));
    expect(await late.result).toMatchObject(refusal("unauthorized", "in time"));

    const metadata = `${server.url}/.well-known/oauth-protected-resource`;
    const copy = await (await fetch(metadata)).text();
    const loginAt = async (answer) => home.json(["login", "--no-open", "--url", await listening(answer)]);
    expect(await loginAt((_, reply) => reply.end(copy))).toMatchObject(
      refusal("unauthorized", "another address"),
    );
    expect(await loginAt((_, reply) => reply.writeHead(307, { Location: metadata }).end())).toMatchObject(
      refusal("unreachable", "307"),
    );
    expect(await keychain.entries()).toEqual([]);
  });

  test("tokens are stored by workspace and actor, and ROOKERY_TOKEN wins without being stored", async () => {
    const { keychain, server, admin, home, leaked } = await newWorld();
    const { invitation } = await admin("member.add", { name: "bob" });
    const { token: ci } = await server.newToken("ann", { agent: "ci" });
    const login = (input) => home.json(["login", "--with-token"], { input });
    const actor = async (args, env = {}) => (await home.json(["whoami", ...args], { env })).actor.id;

    expect(await login(`${ci}\n`)).toMatchObject({ exit: 0, renews: false });
    expect(await actor([])).toBe("ci@ann");
    expect(await login(invitation)).toMatchObject({ member: "bob", scope: "write" });
    expect((await server.post(invitation, "whoami")).status).toBe(401);
    expect(await actor([])).toMatch(/@bob$/);
    expect(await actor(["--as", "ci"])).toBe("ci@ann");
    const ROOKERY_TOKEN = await server.tokenOf("root");
    expect(await actor([], { ROOKERY_TOKEN })).toMatch(/@root$/);

    expect(await home.json(["logout", "--workspace", "other"])).toMatchObject({ removed: 0 });
    expect(await home.json(["logout", "--as", "ci"])).toMatchObject({ removed: 1 });
    const stored = JSON.stringify(await keychain.entries()).match(/rook_[\w-]+/g);
    expect(stored).toHaveLength(1);
    expect((await server.post(stored[0], "whoami")).result.member).toBe("bob");
    expect(leaked([ci, invitation, ROOKERY_TOKEN, ...stored])).toEqual([]);
  });

  test("a hook gives up on a keychain that hangs", async () => {
    const { keychain, home } = await newWorld();
    keychain.hang();
    expect(await home.cli(["hook", "--harness", "claude"], { input: PROMPT })).toMatchObject({ status: 0 });
    // Had it waited, it would have the keychain's own error.
    expect(readFileSync(join(home.home, "hooks", "failures.jsonl"), "utf8")).toContain("the hook gave up");
  });
});

// Elsewhere, no variable hides the user's own keychain.
test.skipIf(process.platform !== "linux")(
  "without a keychain it names ROOKERY_TOKEN, before any browser, and spends no invitation",
  async () => {
    const server = await newServer((await newProvider()).settings);
    const added = await server.post(await server.tokenOf("ann"), "member.add", { input: { name: "bob" } });
    const { invitation } = added.result;
    const HOME = scratch();
    const { cli } = homeAt(server, { HOME, DBUS_SESSION_BUS_ADDRESS: `unix:path=${HOME}/no-bus` });
    for (const args of [["login", "--no-open"], ["login", "--with-token"], ["whoami"]])
      expect(await cli(args, { input: invitation })).toEqual({
        status: 5,
        stdout: "",
        stderr: expect.stringMatching(/^rookery: The system's keychain .*\n.*ROOKERY_TOKEN\.\n$/),
      });
    expect((await server.post(invitation, "whoami")).status).toBe(200);
    // The lock is an empty file.
    expect(Object.values(filesIn(HOME)).join("")).toBe("");
  },
);
