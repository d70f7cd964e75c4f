import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../support/mcp.js";
import { newProject, put } from "../support/project.js";
import { exported, jsonLines, newHome, texts } from "../support/scratch.js";
import { answer, homeWithEndpoint, longText, numbered, start, vectorOf } from "./endpoint.js";

const [CAR, DOCTOR, SOFA] = ["The automobile is red", "A physician came by", "Our couch is new"];
const PATIENTLY = { timeout: 60_000, interval: 100 };

const best = async (rookery, query) => (await texts(rookery, query))[0];

function rows(file, sql) {
  const db = new DatabaseSync(file, { readOnly: true });
  try {
    return db.prepare(sql).all();
  } finally {
    db.close();
  }
}
const vectorsIn = (home) => rows(join(home, "rookery.db"), "SELECT record, data FROM vectors");

describe("switching", () => {
  test("on, status and off on the command line; vectors wait while it is off, and stay true", async () => {
    const place = await homeWithEndpoint([CAR, DOCTOR, SOFA]);
    const { rookery, model, ids } = place;
    const say = async (word) => (await start(place, ["semantic", word]).done).stdout;
    expect(await best(rookery, "car")).toBe(CAR);
    expect(await say("status")).toMatch(/is on, with the model one at http.*\n3 embedded, 0 to go/);
    expect(await say("off")).toContain("is off");

    model.texts.length = 0;
    await rookery.revise(ids[1], { text: "The toddler sleeps", expectVersion: 1 });
    expect(await texts(rookery, "car")).toEqual([]);
    expect(await rookery.semantic.catchUp()).toMatchObject({ embedded: 0 });
    expect(model.texts).toEqual([]);
    expect(await say("on")).toContain("3 embedded, 0 to go");
    expect(model.texts).not.toContain(CAR);
    expect(await best(rookery, "child")).toBe("The toddler sleeps");
    expect(await texts(rookery, "doctor")).not.toContain("The toddler sleeps");
  });

  test("`semantic: false` keeps one caller to words", async () => {
    const { human, rookery, model } = await homeWithEndpoint([CAR, DOCTOR]);
    const plain = await human({ semantic: false });
    expect(await plain.recall({ query: "car physician" })).not.toHaveProperty("warnings");
    expect(await texts(plain, "car physician")).toEqual([DOCTOR]);
    await expect(plain.semantic.on()).rejects.toMatchObject({ code: "wrong_state" });
    expect(model.texts).toEqual([]);
    expect(await best(rookery, "car")).toBe(CAR);
  });

  test("only a human picks an endpoint, or wakes one", async () => {
    const { agent, rookery, endpoint, model } = await homeWithEndpoint([CAR]);
    const ann = await agent("ann");
    const stranger = await newHome().agent("ann");
    const forbidden = { code: "forbidden" };
    await expect(stranger.semantic.on({ endpoint, model: "one" })).rejects.toMatchObject(forbidden);
    await expect(ann.semantic.on({ endpoint: `${endpoint}/v2`, model: "one" })).rejects.toMatchObject(
      forbidden,
    );
    await expect(ann.semantic.on({ model: "./mine" })).rejects.toMatchObject(forbidden);
    await rookery.semantic.off();
    await expect(ann.semantic.on()).rejects.toMatchObject(forbidden);
    expect(model.texts).toEqual([]);
  });

  test("a choice that is wrong, or does not work, costs no vector", async () => {
    const { rookery, endpoint, model } = await homeWithEndpoint([CAR, DOCTOR]);
    const withPassword = endpoint.replace("//", "//me:zqx@");
    for (const choice of [{ endpoint }, { model: "englsh" }, { endpoint: withPassword, model: "one" }])
      await expect(rookery.semantic.on(choice)).rejects.toMatchObject({ code: "invalid_input" });
    model.fault = () => ({ status: 404, body: "no such model" });
    await expect(rookery.semantic.on({ endpoint, model: "two", anyway: true })).rejects.toThrow(
      "no such model",
    );
    expect(await rookery.semantic.status()).toMatchObject({ model: "one", embedded: 2, pending: 0 });
  });

  test("the key is sent, and never stored or shown, even if the server repeats it", async () => {
    const place = await homeWithEndpoint([CAR]);
    const { rookery, model, home } = place;
    onTestFinished(() => void vi.unstubAllEnvs());
    const sent = new Set();
    vi.stubEnv("ROOKERY_EMBEDDING_KEY", "zqx/key\n");
    model.fault = (_, { headers }) => void sent.add(headers.authorization);
    await rookery.remember({ text: DOCTOR });
    await rookery.semantic.on();
    expect([...sent]).toEqual(["Bearer zqx/key"]);

    model.fault = (_, { headers }) => ({ status: 401, body: `Bad key ${headers.authorization}` });
    for (const key of ["zqx/key", "zqx/key\n", "zqx\nkey"]) {
      vi.stubEnv("ROOKERY_EMBEDDING_KEY", key);
      const shown = [
        await rookery.semantic.on().catch((error) => error),
        await rookery.recall({ query: "car" }),
        await rookery.doctor(),
      ].map((result) => inspect(result, { depth: 9 }));
      expect(shown.filter((text) => text.includes("gave no vectors") && !text.includes("zqx"))).toEqual(
        shown,
      );
    }
    expect(spawnSync("grep", ["-rl", "zqx", home]).status).toBe(1);
  });
});

describe("who calls the model", () => {
  test("no write does, and none waits while it runs", async () => {
    const { rookery, human, model, ids } = await homeWithEndpoint([SOFA]);
    const { id } = await rookery.remember({ text: CAR });
    await rookery.rememberMany(numbered(3));
    await rookery.forget(ids[0]);
    expect(model.texts).toEqual([]);

    const [held, catching] = [model.holdAt("automobile"), rookery.semantic.catchUp()];
    const release = await held;
    await rookery.remember({ text: "Through the same handle" });
    await (await human({ busyWaitMs: 1 })).revise(id, { text: DOCTOR, expectVersion: 1 });
    release();
    expect(await catching).toEqual({ embedded: 5, refused: 0, pending: 0 });
    expect(await texts(rookery, "car")).not.toContain(DOCTOR);
    expect(await best(rookery, "doctor")).toBe(DOCTOR);
  });

  test("a recall embeds a few of the latest, and says how many are left", async () => {
    const { rookery, model } = await homeWithEndpoint();
    await rookery.rememberMany([...numbered(29), { text: longText("The end.") }, { text: CAR }]);
    const { hits, warnings } = await rookery.recall({ query: "car" });
    const { pending } = await rookery.semantic.status();
    expect(hits[0].text).toBe(CAR);
    expect(model.texts.filter((text) => /ledger|release|automobile/.test(text)).length).toBeLessThanOrEqual(
      16,
    );
    expect(pending).toBe(16);
    expect(warnings).toEqual([expect.stringMatching(/: 16 records.*semantic on/)]);
    expect(await best(rookery, "the end of the release")).toContain("release");
    await rookery.semantic.catchUp();
    expect(await rookery.recall({ query: "car" })).not.toHaveProperty("warnings");
  });

  test("hooks and the brief do not", async () => {
    const place = await homeWithEndpoint([], await newProject());
    await place.rookery.remember({ text: "Staging listens on port 6432" });
    const said = [];
    for (const hook_event_name of ["UserPromptSubmit", "SessionStart"]) {
      const hook = start(place, ["hook", "--harness", "claude"]);
      const prompt = "Which port does staging listen on?";
      hook.stdin.end(JSON.stringify({ session_id: "one", cwd: place.root, hook_event_name, prompt }));
      said.push((await hook.done).stdout);
    }
    expect(said[0]).toContain("6432");
    expect(JSON.stringify(await place.rookery.brief({ query: "staging port" }))).toContain("6432");
    expect(place.model.texts).toEqual([]);
  });

  test("a server embeds what others write, and that renews no lease", async () => {
    const place = await homeWithEndpoint();
    const { rookery, agent } = place;
    const earlier = await agent("ann", { clock: () => new Date(Date.now() - 25 * 60_000) });
    const { id } = await earlier.todos.add({ title: "Wash the automobile" });
    await earlier.todos.claim(id);
    const { version } = await rookery.get(id);
    const { call } = await connect(place, "ann");
    await rookery.remember({ text: DOCTOR });
    await vi.waitFor(async () => expect((await rookery.semantic.status()).pending).toBe(0), PATIENTLY);
    expect((await rookery.get(id)).version).toBe(version);

    expect(await call("recall", { query: "doctor" })).toContain(DOCTOR);
    expect((await rookery.get(id)).version).toBe(version + 1);
  });

  test("a server ends with its client, though the model has not answered", async () => {
    const place = await homeWithEndpoint();
    await place.rookery.remember({ text: CAR });
    const [held, server] = [place.model.holdAt("automobile"), start(place, ["mcp", "--as", "ann"])];
    await held;
    server.stdin.end();
    expect(await server.done).toEqual({ status: 0, stdout: "", stderr: "" });
  });
});

describe("a change of model", () => {
  test.each([
    ["another name", { name: "two" }],
    ["another size under one name", { size: 200 }],
    ["other weights under one name", { weights: "new" }],
  ])("to %s never mixes vectors, though a process still runs the old one", async (_, { name, ...change }) => {
    const { rookery, human, model, endpoint, home } = await homeWithEndpoint([CAR, DOCTOR]);
    const old = await human();
    await old.rememberMany([...numbered(20), { text: SOFA }]);
    const [held, catching] = [model.holdAt("couch"), old.semantic.catchUp()];
    const release = await held;
    const late = answer(model.texts.slice(-16).map((text) => vectorOf(text)));
    Object.assign(model, change, { fault: undefined });
    if (name) await rookery.semantic.on({ endpoint, model: name });
    await rookery.recall({ query: "car" });
    expect((await rookery.semantic.status()).embedded).toBe(name ? 23 : 16);
    release(late);
    await catching.catch(() => {});

    await old.remember({ text: "The toddler sleeps" });
    expect(await old.semantic.catchUp()).toMatchObject({ pending: 0 });
    for (const [query, text] of Object.entries({ car: CAR, sofa: SOFA, child: "The toddler sleeps" }))
      expect([await best(old, query), await best(rookery, query)]).toEqual([text, text]);
    expect(vectorsIn(home).map(({ data }) => data.length)).toEqual(Array(24).fill(model.size));
  });
});

describe("a model that fails", () => {
  test.each([
    ["hangs up", (_, request) => void request.socket.destroy()],
    ["is overloaded", () => ({ status: 503, body: "busy" })],
    ["fails on everything", () => ({ status: 500, body: "oops" })],
    ["answers in HTML", () => ({ body: `<html>\u001b[2J${"<p>Sign in</p>\n".repeat(999)}` })],
    ["gives too many vectors", (input) => answer([...input, "more"].map((text) => vectorOf(text)))],
    ["gives zeros", (input) => answer(input.map(() => Array(96).fill(0)))],
    ["gives empty vectors", (input) => answer(input.map(() => []))],
  ])("when it %s, recall goes by words and says so, and nothing stands in", async (_, fault) => {
    const { rookery, model, home } = await homeWithEndpoint([DOCTOR]);
    model.fault = fault;
    await rookery.remember({ text: CAR });
    const { hits, warnings } = await rookery.recall({ query: "red" });
    expect(hits.map(({ text }) => text)).toEqual([CAR]);
    expect(warnings).toEqual([expect.stringMatching(/^This recall went by words alone\. \P{Cc}{20,400}$/u)]);
    await expect(rookery.semantic.catchUp()).rejects.toThrow("vector");
    expect(await rookery.semantic.status()).toMatchObject({
      embedded: 1,
      pending: 1,
      problem: expect.any(String),
    });
    expect((await rookery.doctor()).checks.filter(({ ok }) => !ok)).toMatchObject([{ name: "semantic" }]);
    expect(vectorsIn(home)).toHaveLength(1);

    model.fault = undefined;
    expect(await best(rookery, "car")).toBe(CAR);
  });

  test("one that fails only on what is new still finds the old, and a home still opens", async () => {
    const { rookery, human, model } = await homeWithEndpoint([CAR, DOCTOR]);
    model.fault = (input) => (input.includes(SOFA) ? { status: 503, body: "busy" } : undefined);
    await rookery.remember({ text: SOFA });
    expect(await (await human({ semantic: true })).recall({ query: "car" })).toMatchObject({
      hits: [{ text: CAR }],
      warnings: [expect.stringMatching(/: 1 record.*503/)],
    });
  });

  test.each([
    ["refuses", () => ({ status: 400, body: "too long" })],
    ["crashes on", () => ({ status: 500, body: "oops" })],
    [
      "gives another size for",
      (input) => answer(input.map((text) => vectorOf(text, "one", /zqx/.test(text) ? 7 : 96))),
    ],
  ])("a text that it %s stops no other, and is not tried for ever", async (_, fault) => {
    const { rookery, model } = await homeWithEndpoint();
    model.fault = (input) => (input.join().includes("zqx") ? fault(input) : undefined);
    const page = longText("The physician signs last.");
    await rookery.rememberMany([CAR, "zqx poison", "x7".repeat(100_000), page].map((text) => ({ text })));
    expect(await rookery.semantic.catchUp()).toEqual({ embedded: 4, refused: 1, pending: 0 });
    expect(await rookery.semantic.status()).toMatchObject({ embedded: 3, wordsOnly: 1 });
    expect(Math.max(...model.texts.map(({ length }) => length))).toBeLessThanOrEqual(600);

    model.texts.length = 0;
    expect(await best(rookery, "car")).toBe(CAR);
    expect(await best(rookery, "doctor")).toContain("physician");
    expect(await best(rookery, "poison")).toBe("zqx poison");
    expect(model.texts).not.toContain("zqx poison");
  });

  test("after a kill halfway through a long page, the count is true and the next run finishes", async () => {
    const place = await homeWithEndpoint([CAR, DOCTOR, "Unrelated"], await newProject());
    const { rookery, model, ids, write } = place;
    write("release.md", longText("The toddler signs last."));
    await rookery.brief();
    const { pending } = await rookery.semantic.status();
    const [held, run] = [model.holdAt("Step 25 "), start(place, ["semantic", "on"])];
    await held;
    run.kill("SIGKILL");
    await run.done;
    model.fault = undefined;

    await rookery.revise(ids[0], { text: SOFA, expectVersion: 1 });
    await rookery.forget(ids[1]);
    expect(await rookery.semantic.status()).toMatchObject({ pending: pending + 1 });
    expect(vectorsIn(place.home).filter(({ record }) => ids.includes(record))).toMatchObject([
      { record: ids[2] },
    ]);
    expect(await rookery.semantic.catchUp()).toEqual({ embedded: pending + 1, refused: 0, pending: 0 });
    expect((await rookery.recall({ query: "child" })).hits[0]).toMatchObject({ page: "release.md" });
    expect(await texts(rookery, "car")).not.toContain(SOFA);
    expect(await texts(rookery, "doctor")).not.toContain(DOCTOR);
    expect(await rookery.doctor()).toMatchObject({ ok: true });
  });
});

describe("vectors", () => {
  test("of private records give others no hit and no count", async () => {
    const { agent, rookery, model } = await homeWithEndpoint([DOCTOR, SOFA]);
    const [ann, bob] = [await agent("ann"), await agent("bob")];
    const seen = async () => [
      await bob.recall({ query: "car", reinforce: false }),
      await bob.semantic.status(),
      await bob.semantic.catchUp(),
      (await bob.doctor()).checks.find(({ name }) => name === "semantic"),
    ];
    const before = await seen();
    await ann.rememberMany([{ text: CAR }, ...numbered(20)].map((entry) => ({ ...entry, private: true })));
    expect(await seen()).toEqual(before);
    expect(model.texts.join()).not.toMatch(/automobile|ledger/);
    await rookery.semantic.catchUp();
    expect(await seen()).toEqual(before);
    expect(await best(ann, "car")).toBe(CAR);
  });

  test("of a purged record are in no file of the home, nor are their signs", async () => {
    const { rookery, home, ids, folder } = await homeWithEndpoint([CAR, DOCTOR, SOFA]);
    const { data } = vectorsIn(home).find(({ record }) => record === ids[0]);
    const [{ signs }] = rows(join(home, "rookery.db"), "SELECT data AS signs FROM code_pages");
    // The latest is embedded first, and each entry ends in its signs.
    put(folder, { vector: Buffer.from(data), signs: Buffer.from(signs.subarray(-12)) });
    // By another process: closing a database file in this one would drop SQLite's locks on it.
    const holders = (name) => {
      const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      const code = `const [part, ...files] = process.argv.slice(1).map((path) => fs.readFileSync(path));
        files.filter((file) => file.includes(part)).length`;
      const paths = files.map((file) => join(file.parentPath, file.name));
      return Number(
        spawnSync(process.execPath, ["-p", code, join(folder, name), ...paths]).stdout.toString() || NaN,
      );
    };
    await rookery.backup();
    expect(Math.min(holders("vector"), holders("signs"))).toBeGreaterThanOrEqual(2);
    await rookery.purge(ids[0]);
    expect([holders("vector"), holders("signs")]).toEqual([0, 0]);
    expect(await best(rookery, "doctor")).toBe(DOCTOR);
  });

  test("outlast a rebuild, without a call to the model", async () => {
    const { rookery, model, ids, write } = await homeWithEndpoint([CAR, "Draft", "Gone"], await newProject());
    write("notes.md", "A first draft.");
    await rookery.brief();
    write("notes.md", SOFA);
    await rookery.revise(ids[1], { text: DOCTOR, expectVersion: 1 });
    await rookery.forget(ids[2]);
    await rookery.brief();
    await rookery.semantic.catchUp();
    const before = await rookery.semantic.status();
    model.texts.length = 0;
    await rookery.rebuild();
    expect(model.texts).toEqual([]);
    expect(await rookery.semantic.status()).toEqual(before);
    for (const [query, text] of Object.entries({ car: CAR, doctor: DOCTOR, sofa: SOFA }))
      expect(await best(rookery, query)).toBe(text);
  });

  test("go when a revision arrives from another home", async () => {
    const { rookery, ids, folder } = await homeWithEndpoint([CAR, SOFA, "Unrelated"]);
    const other = await newHome().human();
    await other.restore((await rookery.backup()).path);
    expect(await other.semantic.status()).toMatchObject({ on: false });
    await other.revise(ids[0], { text: DOCTOR, expectVersion: 1 });
    put(folder, { events: jsonLines(await exported(other)) });
    await rookery.restore(join(folder, "events"));
    expect(await texts(rookery, "car")).not.toContain(DOCTOR);
    expect(await best(rookery, "doctor")).toBe(DOCTOR);
  });
});
