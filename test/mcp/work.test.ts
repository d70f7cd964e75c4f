import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connect } from "../support/mcp.js";
import { CLI, finished, jsonLines, newHome, repository } from "../support/scratch.js";

function idIn(text) {
  expect(text).not.toMatch(/^ERROR/);
  return /\[(\w{10})\]/.exec(text)[1];
}

/** Ann has a server, and Bob the library. */
async function pair(options = {}) {
  const place = newHome();
  const cwd = repository(join(place.folder, "shop"));
  const bob = await place.agent("bob", { cwd });
  await place.agent("ann");
  return { bob, ...(await connect(place, "ann", { options, cwd })) };
}

describe.each([
  ["2025-11-25", {}],
  ["2026-07-28", { versionNegotiation: { mode: "auto" } }],
])("protocol %s", (version, options) => {
  test("every action of the work tools does what it says, with the other fields left blank", async () => {
    const { bob, client, call } = await pair(options);
    expect(client.getNegotiatedProtocolVersion()).toBe(version);
    const { tools } = await client.listTools();
    expect(tools.length).toBeLessThanOrEqual(12);
    expect(JSON.stringify(tools).length / 4).toBeLessThan(2000);

    const used = [];
    const using = (name, chooser = "action") => {
      const { properties } = tools.find((tool) => tool.name === name).inputSchema;
      const empty = { string: "", integer: 0, boolean: false, array: [] };
      const blanks = Object.fromEntries(
        Object.entries(properties).map(([field, { type }]) => [field, empty[type]]),
      );
      const seen = new Set();
      used.push([seen, properties[chooser].enum]);
      return (action, args = {}) => {
        // Some clients pass on only the fields that the schema lists.
        expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.keys(args)));
        seen.add(action);
        return call(name, { ...blanks, [chooser]: action, ...args });
      };
    };
    const [todo, message, reserve, inbox] = [
      using("todo"),
      using("message"),
      using("reserve"),
      using("inbox", "show"),
    ];

    const given = [
      await bob.todos.add({ title: "Review", to: "ann" }),
      await bob.todos.add({ title: "Deploy", to: "ann" }),
    ];
    const { id } = given[0];
    expect(await inbox("inbox")).toContain("2 assigned");
    expect(await todo("accept", { id })).toContain("is open");
    expect(await todo("reject", { id: given[1].id, reason: "No access" })).toContain("is rejected");
    const next = idIn(await todo("add", { title: "Announce", blockedBy: [id], due: "2099-01-01" }));
    expect(await todo("update", { id: next, due: "2099-01-02", expectVersion: 1 })).toContain("version 2");
    expect(await bob.get(next)).toMatchObject({ title: "Announce", due: "2099-01-02", blockedBy: [id] });
    expect((await inbox("ready")).match(/Review|Announce/g)).toEqual(["Review"]);
    expect(await todo("claim")).toMatch(/claimed until.*Review/s);
    expect(await todo("renew", { id })).toContain("claimed until");
    expect(await todo("release", { id })).toContain("is open, at");
    expect(await todo("done", { id, outcome: "Fine" })).toContain("is done");
    expect(await inbox("scan")).toContain("compact");
    expect(await todo("compact", { id, reason: "Finished" })).toContain("is archived");
    expect(await todo("resurface", { id })).toContain("is open");
    expect(await todo("cancel", { id: next, reason: "Later" })).toContain("is canceled");
    expect(await todo("reopen", { id: next })).toContain("is open");
    expect(await todo("assign", { id: next, to: "bob" })).toContain("assigned to bob");
    const secret = idIn(await call("remember", { text: "My hunch", private: true }));
    const handed = await todo("handoff", { to: "bob", description: "Half done", memories: [secret] });
    expect(handed).toContain(`bob may not read ${secret}`);
    expect((await bob.get(idIn(handed))).description).toBe("Half done");

    const sent = idIn(await message("send", { to: "bob", subject: "Schema", body: "In cents now" }));
    const answer = await bob.memos.reply(sent, { body: "Since when?" });
    expect(await message("read", { id: answer.id })).toMatch(/read.*Since when\?/s);
    expect(await message("reply", { id: answer.id, body: "Today" })).toContain("sent to bob");
    expect(await message("thread", { id: sent })).toMatch(/Today.*Since when.*In cents/s);
    expect(await message("archive", { id: answer.id })).toContain("is archived");
    const kudos = idIn(await message("kudos", { to: "bob", subject: "Quick", body: "It saved a day" }));
    expect(await message("revoke", { id: kudos, body: "Wrong agent" })).toContain("is revoked");
    expect(await bob.get(kudos)).toMatchObject({
      title: "Quick",
      reason: "It saved a day",
      revokedBecause: "Wrong agent",
    });
    const thanks = await bob.kudos.give({ to: "ann", title: "Thorough", reason: "No bugs" });
    expect(await message("acknowledge", { id: thanks.id })).toContain("is acknowledged");

    expect(await reserve("reserve", { paths: ["src/**", "a.ts"], reason: "Cents", for: "2h" })).toContain(
      "active until",
    );
    expect(await reserve("release", { paths: ["a.ts"] })).toContain("still holds");
    expect(await reserve("list")).toMatch(/yours\n +src\/\*\* \(Cents\)/);

    expect(await inbox("list", { type: "kudos" })).toMatch(/^\S+ kudos by bob.*Thorough$/s);
    expect(await inbox("changes", { type: "kudos" })).toContain("ann revoked kudos");
    expect(await inbox("agents")).toMatch(/ann.*bob|bob.*ann/s);
    expect(await inbox("tally")).toContain("ann  1 received (1 acknowledged)");
    for (const [seen, all] of used) expect(seen).toEqual(new Set(all));
  });

  test("resources and prompts give what the agent may read, and Codex's threads are two workers", async () => {
    const { bob, client, call } = await pair(options);
    const memo = await bob.memos.send({ to: "ann", subject: "Schema", body: "In cents now" });
    const hidden = await bob.todos.add({ title: "Hidden", private: true });
    await bob.profile.set("name", "Sam");
    const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
    const { resources } = await client.listResources();
    expect(await Promise.all(resources.map(({ uri }) => read(uri)))).toEqual([
      expect.stringMatching(/1 unread.*Schema/s),
      expect.stringMatching(/You are ann.*Sam/s),
    ]);
    const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
    expect(await read(uriTemplate.replace("{id}", memo.id))).toContain("In cents now");
    await expect(read(uriTemplate.replace("{id}", hidden.id))).rejects.toThrow("not_found");
    await expect(read("rookery://other")).rejects.toThrow("no resource");

    const prompt = async (name, args = {}) =>
      (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual([
      "catch-up",
      "hand-off",
      "summon",
      "convene",
    ]);
    for (const args of [{}, { topic: "" }, { topic: "money" }])
      expect(await prompt("catch-up", args)).toMatch(/Sam.*Schema/s);
    expect(await prompt("hand-off", { to: "bob" })).toContain("to set to bob");
    await expect(prompt("hand-off", { to: "bbo" })).rejects.toThrow("not_found");
    for (const args of [{}, { to: " " }])
      await expect(prompt("hand-off", args)).rejects.toThrow('"to" is missing');

    const { id } = await bob.todos.add({ title: "Ship", pool: true });
    const [one, two] = [{ threadId: "one" }, { threadId: "two" }];
    const paths = { paths: ["a.ts"], reason: "Work" };
    expect(await call("todo", { action: "claim", id }, one)).toContain("claimed until");
    expect(await call("reserve", paths, one)).toContain("is active");
    expect(await call("todo", { action: "done", id }, two)).toMatch(
      /^ERROR already_claimed.*another conversation/,
    );
    expect(await call("reserve", paths, two)).toMatch(/^ERROR already_reserved.*another conversation/);
    expect(await call("todo", { action: "done", id }, one)).toContain("is done");
  });
});

test("nulls, lists and numbers as strings are read as meant, and an error names the tool's field", async () => {
  const { bob, call } = await pair();
  const ids = [(await bob.todos.add({ title: "A" })).id, (await bob.todos.add({ title: "B" })).id];
  for (const blockedBy of [JSON.stringify(ids), ids.join(", ")]) {
    const id = idIn(
      await call("todo", { action: "Add", title: "0", blockedBy, pool: "false", to: null, id: null }),
    );
    const blanks = { title: " ", pool: "false", blockedBy: "[]", memories: [""], reason: null };
    expect(
      await call("todo", { action: "update", id, expectVersion: "1", priority: "1", ...blanks }),
    ).toContain("version 2");
    expect(await bob.get(id)).toMatchObject({ title: "0", blockedBy: ids, priority: "urgent" });
  }
  await call("reserve", { action: null, paths: '["a.ts", "b.ts"]', reason: "Work", for: 5 });
  await call("reserve", { paths: "[slug]/page.tsx", reason: "Work" });
  expect((await bob.reservations()).items.map(({ paths }) => paths)).toEqual([
    ["[slug]/page.tsx"],
    ["a.ts", "b.ts"],
  ]);

  for (const [tool, args, error] of [
    ["message", { action: "kudos", to: "bob", body: "Why" }, /"subject" is missing/],
    ["message", { action: "kudos", to: "bob", subject: "What", body: "" }, /"body" is missing/],
    ["message", { action: "kudos", to: "bob", text: "What" }, /"subject" is missing.*to, subject, body,/],
    ["message", { action: "revoke", id: ids[0] }, /"body" is missing/],
    ["todo", { action: "handoff", to: "bob" }, /"description" is missing/],
    ["todo", { title: "A" }, /"action" is missing/],
    ["todo", { action: "clam" }, /"action".*claim/],
    ["todo", { action: "claim", title: "A" }, /"title" is not a field here/],
    ["inbox", { show: "changes", wait: "soon" }, /"wait"/],
  ])
    expect(await call(tool, args)).toMatch(new RegExp(`^ERROR invalid_input: .*${error.source}`));
});

test("a call that waits for changes blocks no other, and ends with the first change", async () => {
  const { bob, call } = await pair();
  const after = (await bob.changes()).watermark;
  const waiting = call("inbox", { show: "changes", type: "memo", after, wait: "600" });
  const other = call("todo", { action: "add", title: "Meanwhile" });
  expect(await Promise.race([waiting, other])).toContain("is open");
  await bob.memos.send({ to: "ann", subject: "Wake up", body: "Text" });
  expect(await waiting).toContain("Wake up");
});

test("a call that waits does not keep the server alive after its client has left", async () => {
  const { env, folder } = newHome();
  const child = spawn(process.execPath, [CLI, "mcp", "--as", "ann"], { env, cwd: folder });
  const done = finished(child);
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } };
  const wait = { name: "inbox", arguments: { show: "changes", wait: 600 } };
  child.stdin.write(jsonLines([{ jsonrpc: "2.0", id: 1, method: "initialize", params: hello }]));
  await once(child.stdout, "data");
  child.stdin.end(jsonLines([{ jsonrpc: "2.0", id: 2, method: "tools/call", params: wait }]));
  expect(await done).toMatchObject({ status: 0, stderr: "" });
});
