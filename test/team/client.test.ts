import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open } from "../../src/index.js";
import { connect } from "../support/mcp.js";
import { newProxy } from "../support/proxy.js";
import { git, repository, scratch, texts } from "../support/scratch.js";
import { newMachine, newServer } from "../support/server.js";

function checkout() {
  const cwd = repository(join(scratch(), "shop"));
  git(cwd, "remote", "add", "origin", "git@example.com:acme/shop.git");
  const page = (name) => join(cwd, ".rookery/memory", name);
  return { cwd, page, read: (name) => readFileSync(page(name), "utf8") };
}

function prompt(machine, cwd, text) {
  const input = JSON.stringify({ session_id: "one", cwd, hook_event_name: "UserPromptSubmit", prompt: text });
  return machine.cli(["hook", "--harness", "claude"], { input });
}

test("the command, the MCP server and the hooks go to the server, and leave no store, view or token here", async () => {
  const team = await newServer();
  const token = await team.tokenOf("ann");
  const machine = await team.machine(token);
  const { json, home } = machine;
  const { cwd } = checkout();
  const { call } = await connect(machine, "codex", { cwd });
  await call("remember", { text: "The staging database listens on port 6432" });
  await call("expert", { action: "summon", text: "conductor" });
  expect((await prompt(machine, cwd, "Which port does the staging database listen on?")).stdout).toContain(
    "6432",
  );
  expect(await json(["recall", "staging", "--as", "claude"], { cwd })).toMatchObject({
    hits: [{ author: { id: "codex@ann" } }],
  });
  expect(await json(["whoami", "--as", "codex"])).toMatchObject({
    actor: { id: "codex@ann" },
    role: "admin",
    scope: "write",
  });
  expect(await json(["backend", "status"])).toMatchObject({
    exit: 0,
    backend: "remote",
    ok: true,
    member: "ann",
  });
  expect(await json(["doctor"])).toMatchObject({ exit: 0, ok: true });
  expect(await json(["list", "--as", "typo"])).toMatchObject({ exit: 3 });
  expect(await json(["backup"])).toMatchObject({ exit: 2, error: { code: "local_only" } });
  expect(await json(["list"], { env: { ROOKERY_TOKEN: "rook_wrong" } })).toMatchObject({
    exit: 5,
    error: { code: "unauthorized" },
  });

  const falseAlarm = ["remember", "The test password is marzipan1"];
  const { exit, error } = await json(falseAlarm);
  await json(["backend", "allow", error.findings[0].code]);
  expect([exit, (await json(falseAlarm)).exit]).toEqual([6, 0]);

  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const contents = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
  expect(files.map(({ name }) => name).filter((name) => /\.db|MEMORY\.md/.test(name))).toEqual([]);
  expect([contents.includes(token), contents.includes("SQLite format")]).toEqual([false, false]);
  await json(["backend", "use", "local"]);
  expect((await json(["recall", "staging"], { cwd })).hits).toEqual([]);
});

test("a credential goes over plain HTTP to loopback alone, and a damaged choice sends nothing elsewhere", async () => {
  const { json, home } = newMachine();
  const use = (url) => json(["backend", "use", "remote", "--url", url, "--workspace", "acme"]);
  expect(await use("http://memory.example.invalid")).toMatchObject({ exit: 2, error: { field: "url" } });
  expect(JSON.stringify(await use("https://ann:hunter2@memory.example.invalid"))).not.toContain("hunter2");
  await use("HTTPS://Memory.example.invalid/");
  const file = join(home, "backend.json");
  writeFileSync(
    file,
    `\ufeff${readFileSync(file, "utf8").replace("https:", "http:").replaceAll("\n", "\r\n")}`,
  );
  expect(await json(["list"], { env: { ROOKERY_TOKEN: "rook_x" } })).toMatchObject({
    exit: 2,
    error: { field: "url" },
  });
  writeFileSync(file, "{");
  await expect(open({ home })).rejects.toMatchObject({ code: "damaged" });
  expect(readdirSync(home)).toEqual(["backend.json"]);
});

test("only a receipt counts as stored, a lost one makes no second record, and no redirect is followed", async () => {
  const team = await newServer();
  const token = await team.tokenOf("ann");
  let [pages, losses, followed] = [2, 2, 0];
  const flaky = await newProxy(
    (_, outgoing) =>
      pages-- > 0 ? void outgoing.end(pages ? "<html>Welcome</html>" : '{"result":{"id":"X"}}') : team.url,
    () => losses-- > 0,
  );
  const rookery = await team.through(flaky).openWith(token);
  const { id } = await rookery.todos.add({ title: "Once" });
  expect([losses, (await rookery.list()).items.map((item) => item.id)]).toEqual([-1, [id]]);

  pages = Infinity;
  const hasty = await team.through(flaky).openWith(token, { busyWaitMs: 100 });
  await expect(hasty.remember({ text: "x" })).rejects.toMatchObject({
    code: "unreachable",
    details: { idempotencyKey: expect.any(String) },
  });

  const elsewhere = await newProxy((_, outgoing) => void outgoing.end(String(++followed)));
  const redirecting = await newProxy(
    (incoming, outgoing) => void outgoing.writeHead(307, { Location: elsewhere + incoming.url }).end(),
  );
  await expect((await team.through(redirecting).openWith(token)).list()).rejects.toThrow("redirect");
  expect(followed).toBe(0);
});

test("a page reaches its file although the answer that carried it was lost", async () => {
  const team = await newServer();
  const token = await team.tokenOf("ann");
  const lost = new Set();
  const url = await newProxy(
    () => team.url,
    ({ headers }, { statusCode }) =>
      statusCode === 200 && !lost.has(headers["x-request-id"]) && lost.add(headers["x-request-id"]),
  );
  const { cwd, read, page } = checkout();
  const rookery = await team.through(url).openWith(token, { cwd });
  await rookery.project.on();
  expect(git(cwd, "status", "--porcelain")).toBe("");
  const { version } = await rookery.pages.show("STATE");
  await rookery.pages.write("STATE", "Second", { expectVersion: version });
  await rookery.pages.write("billing", "# Billing");
  expect([read("STATE.md"), read("billing.md")]).toEqual(["Second\n", "# Billing\n"]);
  writeFileSync(page("STATE.md"), "Third\n");
  expect((await rookery.pages.history("STATE")).items.map(({ bytes }) => bytes).slice(0, 2)).toEqual([6, 7]);
  expect(read("STATE.md")).toBe("Third\n");
});

test("teammates' pages merge at a sync, and a reader's edits stay on their machine", async () => {
  const team = await newServer();
  const [hers, his, theirs] = [checkout(), checkout(), checkout()];
  const [ann, bob] = [await team.human("ann", { cwd: hers.cwd }), await team.human("bob", { cwd: his.cwd })];
  await ann.project.on();
  writeFileSync(hers.page("STATE.md"), "one\n\ntwo\n\nthree\n");
  await ann.brief();
  expect((await bob.brief()).text).toContain("three");
  await bob.project.on();
  writeFileSync(his.page("STATE.md"), "one\n\ntwo\n\nthree, said Bob\n");
  writeFileSync(his.page("billing.md"), "Invoices go out monthly\n");
  await bob.remember({ text: "Use pnpm", kind: "decision" });
  await bob.brief();
  expect(await texts(ann, "invoices")).toContain("Invoices go out monthly");
  writeFileSync(hers.page("STATE.md"), "one, said Ann\n\ntwo\n\nthree\n");
  expect((await bob.brief()).text).not.toContain("Another checkout");
  await ann.brief();
  expect((await bob.brief()).text).toContain("Another checkout has a later STATE.md");
  expect((await ann.sync()).keeps[0]).toMatchObject({
    conflicts: [],
    changedFiles: expect.arrayContaining(["billing.md"]),
  });
  await bob.sync();
  for (const { read } of [hers, his]) {
    expect([read("STATE.md"), read("billing.md")]).toEqual([
      "one, said Ann\n\ntwo\n\nthree, said Bob\n",
      "Invoices go out monthly\n",
    ]);
    expect(read("DECISIONS.md")).toContain("Use pnpm");
  }

  const eve = await team.human("eve", { cwd: theirs.cwd });
  await eve.project.on();
  await team.post(await team.tokenOf("ann"), "member.set", { input: { name: "eve", role: "read-only" } });
  writeFileSync(theirs.page("STATE.md"), "Graffiti\n");
  expect((await eve.brief()).text).toContain("Graffiti");
  expect(await texts(ann, "graffiti")).toEqual([]);
});

test("of many entries, the one that the server refuses is named, with how many are stored", async () => {
  const rookery = await (await newServer()).human("ann");
  const entries = Array.from({ length: 1002 }, (_, n) => ({ text: `entry ${n}` }));
  for (const bad of [{ text: "The password is marzipan1" }, { text: "x", to: "nobody" }]) {
    const { message, details } = await rookery
      .rememberMany([...entries, bad], { idempotencyKey: "k" })
      .catch((error) => error);
    expect([details.entry, details.stored.length]).toEqual([1002, 1000]);
    expect(message).toMatch(
      /^Entry 1002: There (?!.*Nothing was stored).* The first 1000 entries are stored\.$/,
    );
  }
});

test("a server cannot write outside the folder of pages", async () => {
  const { cwd } = checkout();
  const url = await newProxy((incoming, outgoing) => {
    const effects = { pages: [{ name: "../../README.md", text: "x" }] };
    outgoing.end(JSON.stringify({ request: incoming.headers["x-request-id"], result: {}, effects }));
  });
  const rookery = await open({
    home: join(scratch(), "home"),
    cwd,
    server: { url, workspace: "acme", token: "rook_x" },
  });
  await expect(rookery.brief()).rejects.toMatchObject({ code: "forbidden" });
  expect(readdirSync(cwd)).toEqual([".git"]);
});

test("a hook ends by its deadline when the server is silent or gone, and doctor tells of it", async () => {
  const team = await newServer();
  const token = await team.tokenOf("ann");
  const [silent, gone] = [
    await team.through(await newProxy(() => undefined)).machine(token),
    await team.machine(token),
  ];
  await team.stop();
  for (const [machine, why] of [
    [silent, "gave up after"],
    [gone, "ECONNREFUSED|gave up after"],
  ]) {
    expect(await prompt(machine, machine.folder, "Which port?")).toEqual({
      status: 0,
      stdout: "{}\n",
      stderr: "",
    });
    expect(readFileSync(join(machine.home, "hooks", "failures.jsonl"), "utf8")).toMatch(new RegExp(why));
  }
  expect(await gone.json(["remember", "x"])).toMatchObject({ exit: 1, error: { code: "unreachable" } });
});
