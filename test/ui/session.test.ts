import { describe, expect, test } from "vitest";
import { checkAccessibility, NO_BROWSER, newPage, openViewer } from "../support/browser.js";
import { browse, listening, newProvider } from "../support/provider.js";
import { newHome } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { spawnViewer } from "../support/viewer.js";

const SEARCH = "#/search?q=port";
const stored = (page) => page.evaluate("JSON.stringify([localStorage, sessionStorage])");
const alert = (page, words) => page.getByRole("alert").filter({ hasText: words }).waitFor();

async function signIn(page, workspace, token = "") {
  await page.getByLabel("Workspace").fill(workspace);
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
}

describe.skipIf(NO_BROWSER)("in a browser", () => {
  test("the token leaves the address, and bookmarks work for as long as the command runs", async () => {
    const home = newHome();
    const human = await home.human();
    await human.remember({ text: "The port is 6432" });
    const page = await openViewer(home, { hash: SEARCH, allow: [/ERR_CONNECTION|ERR_EMPTY|status of 503/] });
    const { origin, port, child, ended } = page.viewer;
    await page.getByText("6432").waitFor();
    const bookmark = page.url();
    expect(bookmark).toBe(`${origin}/${SEARCH.replace("?", "?project=*&")}`);
    const tab = await page.context().newPage();
    await tab.goto(bookmark);
    await tab.getByText("6432").waitFor();

    child.kill("SIGTERM");
    expect((await ended).status).toBe(0);
    await alert(page, "does not answer");
    await human.remember({ text: "The other port is 5433" });
    const again = await spawnViewer(home, { args: ["--port", String(port), "--no-open"] });
    expect((await tab.reload()).status()).toBe(401);
    await tab.getByRole("heading", { name: "Rookery is locked" }).waitFor();
    await checkAccessibility(tab);

    // The first tab gets the new token from the second, and catches up with no reload.
    await tab.goto(again.url);
    await page.getByText("5433").waitFor();
  });

  test("a page on another port cannot frame the viewer, or call it with the cookie", async () => {
    const home = newHome();
    const page = await openViewer(home, { allow: [/frame-ancestors/, /ERR_BLOCKED/, /^A request to/] });
    const { origin } = page.viewer;
    const other = await listening((_, response) =>
      response.setHeader("Content-Type", "text/html").end(`<iframe src="${origin}/"></iframe>`),
    );
    await page.goto(other);
    expect(page.frames()[1].url()).not.toContain(origin);
    const body = JSON.stringify({ input: { text: "Planted" } });
    await page.evaluate(
      ([address, init]) => fetch(address, init).then(({ type }) => type),
      [
        `${origin}/v1/workspaces/local/remember`,
        { method: "POST", mode: "no-cors", credentials: "include", body },
      ],
    );
    expect((await (await home.human()).list()).items).toEqual([]);
  });

  test("a member signs in with a token, sees what the API shows them, and is out once it is revoked", async () => {
    const server = await newServer();
    const [ann, admin] = [await server.human("ann"), await server.tokenOf("ann")];
    await ann.remember({ text: "The team's port is 6432", visibility: "workspace" });
    await ann.remember({ text: "Ann's own port is 2222", visibility: "personal" });
    const added = await server.post(admin, "member.add", { input: { name: "eve", role: "read-only" } });
    const { invitation } = added.result;
    const page = await newPage([server.url]);
    const opened = await page.goto(`${server.url}/ui${SEARCH}`);
    expect(opened.headers()["content-security-policy"]).toContain("default-src 'none'");

    for (const [token, words] of [
      ["rk_wrong", "no such token"],
      ["“quoted”", "not a token"],
      [invitation, "is an invitation"],
    ]) {
      await signIn(page, server.workspace, token);
      await alert(page, words);
    }
    await checkAccessibility(page);
    const { token, id } = (await server.post(invitation, "token.create")).result;
    await signIn(page, ` ${server.workspace.toUpperCase()}`, `${token} `);
    await page.getByText("6432").click();
    expect(await page.content()).not.toContain("2222");
    await page.getByRole("button", { name: "Graph" }).waitFor();
    // A read-only member is offered no change.
    const writes = page.getByRole("button", { name: /^(Edit|Pin$|Supersede|Forget|New|Add|Mark)/ });
    expect(await writes.allTextContents()).toEqual([]);

    await server.post(admin, "token.revoke", { input: { id } });
    await page.reload();
    await alert(page, "revoked");
    expect(await page.content()).not.toContain("6432");
  });

  test("a member signs in at the provider, whose tokens the browser does not keep, and signs out", async () => {
    const provider = await newProvider();
    const server = await newServer(provider.settings);
    const admin = await server.tokenOf("root");
    await (await server.human("root")).remember({ text: "The port is 6432", visibility: "workspace" });
    const page = await newPage([server.url, provider.issuer]);

    await page.goto(`${server.url}/ui/?code=planted&state=planted${SEARCH}`);
    await alert(page, "not started in this tab");
    provider.state.person = undefined;
    await signIn(page, server.workspace);
    await alert(page, "access_denied");
    provider.state.person = "ann-1";
    await signIn(page, server.workspace);
    await alert(page, "no member of this workspace");

    await server.post(admin, "member.add", { input: { name: "ann", login: "ann-1" } });
    await signIn(page, server.workspace);
    await page.getByText("6432").waitFor();
    expect(page.url()).toBe(`${server.url}/ui/${SEARCH}`);
    const kept = (await stored(page)) + server.logs.join("");
    expect(provider.issued.map((token) => kept.includes(token))).toEqual([false, false]);

    const tokensOfAnn = async () =>
      (await server.post(admin, "token.list")).result.items.filter(({ member }) => member === "ann");
    expect(await tokensOfAnn()).toHaveLength(1);
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("heading", { name: "Sign in to Rookery" }).waitFor();
    expect(await tokensOfAnn()).toEqual([]);
    expect(await stored(page)).not.toContain("token");
  });
});

test("a sign-in at the provider fails without the verifier that it was started with", async () => {
  const provider = await newProvider();
  const { url } = await newServer(provider.settings);
  const post = async (step, body = {}) =>
    (await fetch(`${url}/ui/sign-in/${step}`, { method: "POST", body: JSON.stringify(body) })).json();
  const [one, other] = [(await post("start")).result, (await post("start")).result];
  const { search: query } = await browse(one.address);
  expect((await post("finish", { query })).error.code).toBe("invalid_input");
  expect(
    (await post("finish", { query, state: one.state, verifier: other.verifier })).error.problem,
  ).toContain("invalid_grant");
});
