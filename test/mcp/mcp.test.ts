import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../support/mcp.js";
import { CLI, finished, jsonLines, newHome, repository } from "../support/scratch.js";

const idIn = (text) => /\[(\w{10})\]/.exec(text)[1];

describe.each([
  ["2025-11-25", {}],
  ["2026-07-28", { versionNegotiation: { mode: "auto" } }],
])("protocol %s", (version, options) => {
  test("two agents share a memory, and every tool works", async () => {
    const place = newHome();
    const cwd = repository(join(place.folder, "shop"));
    const [claude, codex] = await Promise.all(
      ["claude", "codex"].map((agent) => connect(place, agent, { options, cwd })),
    );
    expect(codex.client.getNegotiatedProtocolVersion()).toBe(version);
    expect(codex.client.getInstructions()).toMatch(/recall.*remember/s);
    expect((await codex.client.listTools()).tools.map(({ name }) => name)).toEqual([
      "brief",
      "recall",
      "remember",
      "get",
      "revise",
      "page",
      "profile",
      "inbox",
      "todo",
      "message",
      "reserve",
      "expert",
    ]);

    const id = idIn(await claude.call("remember", { text: "Staging listens on 6432" }));
    expect(await codex.call("recall", { query: "which port is staging on?" })).toMatch(
      new RegExp(`^\\[${id}\\] fact by claude.*in shop\n +Staging listens on 6432`),
    );
    expect(await codex.call("revise", { id, text: "Staging listens on 6433", expectVersion: 1 })).toContain(
      "version 2",
    );
    expect(await claude.call("revise", { id, text: "x", expectVersion: 1 })).toMatch(
      /^ERROR stale_version: .*retry with expected version 2/,
    );
    expect(await claude.call("get", { id })).toContain("6433");
    expect(await claude.call("get", { id, history: true })).toContain("6432");
    expect(await claude.call("revise", { action: "forget", id, reason: "gone" })).toContain("forgotten");
    expect(await claude.call("revise", { action: "unforget", id })).toContain("current");
    await claude.call("profile", { key: "name", value: "Sam" });
    expect(await codex.call("brief")).toMatch(/Sam.*6433/s);
    await claude.call("profile", { key: "name", value: "" });
    expect(await codex.call("brief")).not.toContain("Sam");
  });
});

test("tool definitions are portable, and within their budget", async () => {
  const { tools } = await (await connect(newHome(), "ann")).client.listTools();
  expect(JSON.stringify(tools).length / 4).toBeLessThan(2000);
  expect(JSON.stringify(tools)).not.toMatch(/\$ref|anyOf|oneOf|allOf/);
  for (const { name, inputSchema } of tools) {
    expect([name, inputSchema.type]).toEqual([expect.stringMatching(/^[a-z_]+$/), "object"]);
    for (const property of Object.values(inputSchema.properties)) {
      expect(property).toMatchObject({ type: expect.any(String), description: expect.stringMatching(/\w/) });
    }
  }
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual([
    "brief",
    "recall",
    "get",
    "inbox",
  ]);
});

test("values that a client turned into strings are read as meant, and text stays text", async () => {
  const place = newHome();
  const { call } = await connect(place, "ann");
  for (const [n, tags] of [["ci", "db"], '["ci","db"]', "ci,db"].entries()) {
    const id = idIn(
      await call("remember", {
        text: `["item", ${n}]`,
        tags,
        key: null,
        people: null,
        pin: "false",
        due: "",
      }),
    );
    expect(place.json(["get", id])).toMatchObject({ text: `["item", ${n}]`, tags: ["ci", "db"] });
    expect(await call("revise", { id, expectVersion: "1", text: `item ${n}` })).toContain("version 2");
    expect((await call("recall", { query: "item", tags, limit: "2" })).match(/why:/g)).toHaveLength(
      Math.min(n + 1, 2),
    );
  }
});

test("bad input is a flagged error that names the field, and no argument changes who acts", async () => {
  const place = newHome();
  const { call, client } = await connect(place, "ann");
  expect(await call("remember", { text: " " })).toMatch(/^ERROR invalid_input: "text"/);
  expect(await call("remember", { content: "x" })).toMatch(/^ERROR .*"content".*"text" is missing/);
  expect(await call("remember", { text: "x", tags: [{}] })).toMatch(/^ERROR .*"tags"/);
  for (const field of ["as", "actor", "agent"])
    expect(await call("remember", { text: "x", [field]: "bob" })).toMatch(/^ERROR/);
  await expect(client.callTool({ name: "purge", arguments: {} })).rejects.toThrow("no tool");
  expect(place.json(["list"]).items).toEqual([]);

  await (await place.agent("bob")).remember({ text: "bob's secret", private: true });
  expect(await call("recall", { query: "secret", agent: "bob" })).toMatch(/^Nothing found/);
});

test("a broken store is an error in each call, and the server goes on when it is mended", async () => {
  const place = newHome();
  place.cli(["agent", "create", "ann"]);
  place.sql("DROP TABLE records");
  const { call } = await connect(place, "ann");
  expect(await call("recall", { query: "x" })).toMatch(/^ERROR damaged: .*rookery rebuild/);
  place.cli(["rebuild"]);
  expect(await call("remember", { text: "x" })).toMatch(/^Remembered/);
});

const HANDSHAKE = [
  {
    jsonrpc: "2.0",
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } },
  },
  { jsonrpc: "2.0", method: "notifications/initialized" },
];

test("on a first start with a noisy dependency, stdout is protocol alone, and it answers all and exits when stdin closes", async () => {
  const { env, folder, json } = newHome();
  const noisy = join(folder, "noisy.cjs");
  writeFileSync(noisy, 'setImmediate(() => console.log("A banner!"));');
  const child = spawn(process.execPath, ["--require", noisy, CLI, "mcp", "--as", "ann"], {
    env,
    cwd: folder,
  });
  const remember = {
    jsonrpc: "2.0",
    id: 2,
    method: "tools/call",
    params: { name: "remember", arguments: { text: "last words" } },
  };
  child.stdin.end(`${jsonLines(HANDSHAKE)}not json\n${jsonLines([remember])}`);
  const { status, stdout, stderr } = await finished(child);
  expect([
    status,
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ]).toEqual([0, [1, 2]]);
  expect(stderr).toContain("A banner!");
  expect(json(["list", "--as", "ann"]).items).toHaveLength(1);
});

test("it is gone soon after its client is killed, even if its stdin stays open", async () => {
  const { program } = newHome();
  // The server shares the client's stdin, which this test holds open, and its stdout, which ends when both are gone.
  const code = `(await import("node:child_process")).spawn(process.execPath, [process.argv[1], "mcp", "--as", "ann"], { stdio: "inherit" });`;
  const client = program(code, CLI);
  client.stdin.write(jsonLines(HANDSHAKE));
  expect(String(await once(client.stdout, "data"))).toContain("serverInfo");
  const holder = spawn(process.execPath, ["-e", "setTimeout(() => {}, 200000)"], {
    stdio: ["ignore", client.stdin, "ignore"],
  });
  onTestFinished(() => void holder.kill());
  client.kill("SIGKILL");
  await once(client.stdout.resume(), "end");
  expect(holder.exitCode).toBeNull();
});
