import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { loadOperation, operationNames } from "../../src/app.js";
import { LIMITS } from "../../src/core/limits.js";
import { listening } from "../support/provider.js";
import { newHome, scratch } from "../support/scratch.js";
import { newViewer, spawnViewer } from "../support/viewer.js";

/** Unlike `fetch`, it sends any Host. */
async function ask(url, headers = {}, method = "GET") {
  const [response] = await once(request(url, { method, headers, agent: false }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("the page needs the token, and after that its cookie, which opens no data", async () => {
  const { url, origin, token } = await newViewer(newHome());
  for (const query of ["", "?token=", "?token=wrong", `?token=${token}x`, "?ticket=", "index.html"]) {
    const locked = await ask(`${origin}/${query}`);
    expect([query, locked.status, locked.headers["set-cookie"]]).toEqual([query, 401, undefined]);
    expect(locked.body).toContain("<code>rookery ui</code> printed");
  }

  const opened = await ask(url);
  expect(opened.status).toBe(200);
  const [setCookie] = opened.headers["set-cookie"];
  expect(setCookie).toContain("HttpOnly");
  expect(setCookie + opened.body).not.toContain(token);
  const [Cookie] = setCookie.split(";");
  expect((await ask(origin, { Cookie })).status).toBe(200);

  const api = `${origin}/v1/workspaces/local`;
  for (const headers of [{}, { Cookie }, { Authorization: `Bearer ${Cookie.split("=")[1]}` }]) {
    for (const name of ["list", "whoami", "health", `list?token=${token}`])
      expect((await ask(`${api}/${name}`, headers, "POST")).status).toBe(401);
    expect((await ask(`${api}/changes`, headers)).status).toBe(401);
  }
  expect((await ask(`${api}/list`, { Authorization: `Bearer ${token}` }, "POST")).status).toBe(200);

  const next = await newViewer(newHome());
  expect((await ask(`${next.origin}/?token=${token}`, { Cookie })).status).toBe(401);
});

test("it is on loopback, where another host's name and another page's origin are refused, also with the token", async () => {
  const { url, origin, token, port } = await newViewer(newHome());
  expect(origin).toBe(`http://127.0.0.1:${port}`);
  const statuses = async (headers) => [
    (await ask(url, headers)).status,
    (await ask(`${origin}/main.js`, headers)).status,
    (
      await ask(
        `${origin}/v1/workspaces/local/list`,
        { Authorization: `Bearer ${token}`, ...headers },
        "POST",
      )
    ).status,
  ];
  for (const headers of [
    { Host: `other.example:${port}` },
    { Host: `localhost.other.example:${port}` },
    { Host: "127.0.0.1" },
    { Origin: "https://other.example" },
    { Origin: `http://127.0.0.1:${port + 1}` },
    { Origin: "null" },
  ])
    expect([headers, await statuses(headers)]).toEqual([headers, [403, 403, 403]]);
  for (const headers of [
    { Origin: origin },
    { Host: `localhost:${port}`, Origin: `http://localhost:${port}` },
  ])
    expect(await statuses(headers)).toEqual([200, 200, 200]);
});

test("every page has a strict policy, and only the viewer's own files are served", async () => {
  const { url, origin } = await newViewer(newHome());
  for (const address of [url, origin]) {
    const { headers } = await ask(address);
    expect(headers).toMatchObject({
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
    });
    const policy = headers["content-security-policy"];
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';.* frame-ancestors 'none'$/);
    expect(policy).not.toMatch(/unsafe|http|\*/);
  }
  expect((await ask(`${origin}/main.js`)).headers["content-type"]).toContain("javascript");
  for (const path of ["..%2Fcli.cjs", "..%5Ccli.cjs", "constructor", "%00", "a/main.js"])
    expect([path, (await ask(`${origin}/${path}`)).status]).toEqual([path, 404]);
});

test("a page cannot name a file, and a body has limits", async () => {
  const home = newHome();
  const { post, origin, token } = await newViewer(home);
  const named = [];
  for (const name of operationNames()) {
    const { fields } = await loadOperation(name);
    if (["path", "folder", "remote", "model", "endpoint"].some((field) => field in fields)) named.push(name);
  }
  expect(named).toEqual(expect.arrayContaining(["backup", "restore", "keep.init", "persona.add"]));
  for (const name of [...named, "sync", "repair", "token.create", "constructor"])
    expect([name, (await post(name)).status]).toEqual([name, 404]);

  const file = join(home.folder, "notes.txt");
  writeFileSync(file, "private");
  expect((await post("remember", { input: { text: "x", files: [file] } })).error.code).toBe("local_only");
  expect((await post("remember", "[".repeat(100))).error.code).toBe("too_large");
  const tooLong = { Authorization: `Bearer ${token}`, "Content-Length": LIMITS.request.bytes + 1 };
  expect((await ask(`${origin}/v1/workspaces/local/remember`, tooLong, "POST")).status).toBe(413);
});

test.skipIf(process.platform !== "linux")(
  "the browser gets an address that works once, and not the token",
  async () => {
    const home = newHome();
    const bin = scratch();
    const opened = join(bin, "opened");
    writeFileSync(join(bin, "xdg-open"), `#!/bin/sh\nprintf '%s\\n' "$@" > ${opened}\n`, { mode: 0o755 });
    const { url, token, child, ended } = await spawnViewer(
      { ...home, env: { ...home.env, PATH: bin } },
      { args: ["--port", "0"] },
    );
    const [given] = await vi.waitFor(() => [.../^.*(?=\n)/.exec(readFileSync(opened, "utf8"))], 30_000);
    expect(given).not.toContain(token);
    expect((await fetch(given)).url).toBe(url);
    expect((await fetch(given)).status).toBe(401);

    child.kill("SIGINT");
    const { status, stdout } = await ended;
    expect([status, stdout.trim().split("\n").length]).toEqual([0, 1]);
  },
);

test("a ticket runs out", async () => {
  const viewer = await newViewer(newHome());
  const address = viewer.ticketUrl();
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 180_000);
  expect((await ask(address)).status).toBe(401);
});

test("a port that is taken is named, and an agent is refused", async () => {
  const home = newHome();
  const { port } = new URL(await listening(() => {}));
  expect(home.json(["ui", "--port", port, "--no-open"])).toMatchObject({
    exit: 1,
    error: { message: expect.stringContaining(`Port ${port} is taken`) },
  });
  expect(home.json(["ui", "--as", "codex", "--port", port, "--no-open"]).exit).toBe(5);
});
