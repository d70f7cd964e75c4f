import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ulid } from "ulid";
import { afterAll, describe, expect, test } from "vitest";
import { pageRecordId } from "../../src/features/pages/rules/page.js";
import { checksumOf } from "../../src/features/team/move/batch.js";
import { hasPostgres, lastingDatabase } from "../support/postgres.js";
import { exported, jsonLines, newHome, repository, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { EVERYTHING, moverOf, newProxy, newShop, SECRET, stagedIn, statesIn } from "./move-support.js";

const WITH_NUL = "tool\0output \ud800 \u{1f426}";
const fails = (call, code) => expect(call).rejects.toMatchObject({ code });

function eventOf(fields = {}) {
  const time = new Date().toISOString();
  return {
    id: ulid(),
    type: "memory.created",
    format: 1,
    workspace: "local",
    record: ulid(),
    version: 1,
    actor: { kind: "human", id: "user@ann" },
    time,
    origin: "01JF3ZQ8W2M5T7V9XKD4HB6RNP",
    counter: 1,
    clock: `${String(Date.now()).padStart(15, "0")}-000000`,
    payload: { content: { text: "Hello", kind: "fact", at: time }, placement: { visibility: "workspace" } },
    ...fields,
  };
}

async function withEveryType() {
  const shop = await newShop();
  const { user, claude, codex, cwd } = shop;
  await user.project.on();
  await user.pages.write("billing", "# Billing\n\nInvoices go out monthly.");
  await user.pages.write("scrap", "# Scrap\n\nA slip.");
  await user.pages.purge("scrap");
  await user.profile.set("role", "baker");
  await user.hooks.off({ moments: ["stop"] });
  await user.agents.update("codex", { aliases: ["cx"] });
  await claude.remember({ text: "Staging listens on 5432", key: "port", idempotencyKey: "first" });
  const port = await claude.remember({ text: "Staging listens on 6432", key: "port" });
  const odd = await codex.remember({ text: WITH_NUL, tags: ["a\0b"] });
  await claude.link([port.id, odd.id]);
  await claude.reinforce([port.id, odd.id]);
  await claude.remember({ text: "A hunch of my own", private: true, key: "hunch" });
  await claude.remember({ text: "A word between us", to: ["codex"] });
  await claude.remember({ text: "Likes short answers", global: true });
  await user.purge((await claude.remember({ text: "Said in error", key: "error" })).id);
  await (await shop.human({ cwd, actor: { kind: "system", id: "cron" } })).remember({ text: "Backups ran" });
  const asked = await claude.todos.add({ title: "Review", to: "codex", memories: [port.id] });
  const taken = await claude.todos.add({ title: "Migrate", to: "codex" });
  await codex.todos.accept(taken.id);
  await codex.todos.claim(taken.id);
  const memo = await claude.memos.send({ to: "codex", subject: "Prices", body: "Round down?" });
  await codex.memos.reply(memo.id, { body: "Yes" });
  await user.purge((await claude.memos.send({ to: "human", subject: "Oops", body: "Wrong one" })).id);
  await codex.kudos.give({ to: "claude", title: "Thanks", reason: "Fast" });
  await claude.reserve({ paths: ["src/db/**"], reason: "migrating" });
  await claude.personas.create({ name: "miller", description: "Flour", triggers: ["rye"] });
  await claude.convene("Rye or wheat?", { personas: ["miller", "domain-researcher"] });

  const content = { text: "Bob runs the oven", kind: "fact", at: new Date().toISOString() };
  const shared = (placement) =>
    eventOf({
      actor: { kind: "agent", id: "claude@bob-7k2m9x" },
      payload: { content, placement, person: "user@bob-7k2m9x" },
    });
  const teammates = [shared(statesIn(shop)[port.id].placement), shared({ visibility: "private" })];
  const named = { type: "person.named", record: "person:user", payload: { person: "user", name: "ann-1x" } };
  const file = join(shop.folder, "pulled.jsonl");
  writeFileSync(file, jsonLines([...teammates, eventOf({ ...named, actor: { kind: "human", id: "user" } })]));
  await user.restore(file);
  return { ...shop, port, odd, asked, taken, bobs: teammates[0].record, withdrawn: teammates[1].record };
}

function moving(store, databaseUrl: () => Promise<string | undefined>) {
  async function newTeam() {
    const url = await databaseUrl();
    const team = await newServer({ databaseUrl: url });
    const token = await team.tokenOf("ann");
    const stage = (lines, batch = 1) => {
      const events = lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n");
      return team.post(token, "move.stage", { input: { batch, checksum: checksumOf(events), events } });
    };
    const commit = (...batches) => {
      const manifest = batches.map((batch) => checksumOf(jsonLines(batch).trimEnd())).join(" ");
      return team.post(token, "move.commit", { input: { manifest } });
    };
    return { ...team, stage, commit, staged: () => stagedIn(team, url) };
  }

  describe(`moving, on ${store}`, () => {
    test("a home with every type of record works on the server, and comes out the same", async () => {
      const [team, shop, back] = [await newTeam(), await withEveryType(), newHome()];
      const ann = await moverOf(team);
      const { counts, closed, actors, moved, events } = await ann.moveIn(shop, EVERYTHING);
      expect(Object.keys(counts).toSorted().join(" ")).toBe(
        "agent council kudos memo memory page profile project reservation settings todo usage",
      );
      expect(closed).toMatchObject({ private: 1, personal: 1 });
      expect(actors).toContainEqual({
        kind: "agent",
        from: "claude@bob-7k2m9x",
        to: "claude+bob-7k2m9x@ann",
      });
      expect(moved?.events).toBe(events);

      const { "person:user": _, ...before } = statesIn(shop);
      const readable = Object.entries<{ type }>(before).filter(
        ([id, { type }]) => type !== "usage" && id !== shop.withdrawn,
      );
      const first = await ann.moveOut(back);
      expect(statesIn(back)).toEqual(Object.fromEntries(readable));
      expect((await (await back.human()).doctor()).ok).toBe(true);
      expect(await ann.moveOut(shop)).toEqual({ added: 0, present: first.added });

      // The home that moved knows that its checkout is trusted.
      const { cwd, home } = shop;
      const [claude, codex] = [
        await team.agent("ann", "claude", { cwd, home }),
        await team.agent("ann", "cx", { cwd, home }),
      ];
      expect((await codex.get(shop.odd.id)).text).toBe(WITH_NUL);
      expect(await texts(codex, "hunch")).toEqual([]);
      expect(await texts(codex, "word between")).toContain("A word between us");
      expect((await texts(codex, "invoices monthly"))[0]).toContain("Invoices go out");
      expect((await codex.brief()).text).toContain("baker");
      expect(JSON.stringify(await codex.links(shop.port.id))).toContain(shop.odd.id);
      expect((await claude.remember({ text: "Staging moved to 7432", key: "port" })).superseded).toEqual([
        shop.port.id,
      ]);
      expect(
        (await claude.remember({ text: "Another idea", private: true, key: "hunch" })).superseded,
      ).toHaveLength(1);
      await fails(claude.todos.accept(shop.asked.id), "forbidden");
      expect((await codex.todos.accept(shop.asked.id)).status).toBe("open");
      expect((await codex.todos.done(shop.taken.id)).status).toBe("done");

      // He comes by the teammate's name, and by none of the records.
      const bob = await team.human("bob-7k2m9x", { cwd });
      await fails(bob.purge(shop.bobs), "forbidden");
      const { id } = await bob.remember({ text: "The oven is new" });
      const secret = await bob.remember({ text: "For myself", private: true });
      expect(JSON.stringify(await exported(bob))).not.toMatch(
        /hunch|between us|short answers|baker"|idempotency/,
      );
      expect((await ann.moveOut(back)).present).toBe(first.added);
      const after = statesIn(back);
      expect([after[id].owner.id, after[secret.id]]).toEqual(["user@bob-7k2m9x", undefined]);
      expect((await ann.moveOut(back)).added).toBe(0);
      expect((await (await back.human()).doctor()).ok).toBe(true);
    });

    test("a dropped link shows nothing, a rerun sends only the rest, and a lost receipt doubles nothing", async () => {
      const [team, home] = [await newTeam(), newHome()];
      const user = await home.human();
      await user.rememberMany(
        Array.from({ length: 11 }, (_, n) => ({ text: `${n}${" ".repeat(250_000)}.` })),
      );
      const drops = { "move.stage 3": "request", "move.commit": "reply" };
      const proxy = await newProxy(team.url, (call) => {
        const drop = drops[call];
        delete drops[call];
        return drop;
      });
      const [ann, there] = [await moverOf(team, "ann", proxy.url), await team.human("ann")];

      const { code, details } = await ann.moveIn(home, EVERYTHING).catch((error) => error);
      expect([code, (await team.staged()).length]).toEqual(["unreachable", 2]);
      expect((await there.list()).items).toEqual([]);
      await user.remember({ text: "Written meanwhile" });
      const pinned = { ...EVERYTHING, snapshot: details.snapshot };
      await fails(ann.moveIn(home, pinned), "unreachable");
      const { moved } = await ann.moveIn(home, pinned);
      expect(moved).toMatchObject({ events: 11, records: 11 });
      expect((await ann.moveIn(home, pinned)).moved).toEqual(moved);
      expect(proxy.calls.filter((call) => call.startsWith("move.stage"))).toEqual(
        [1, 2, 3].map((batch) => `move.stage ${batch}`),
      );
      expect((await there.list({ limit: 50 })).items).toHaveLength(11);
      expect(await team.staged()).toEqual([]);
      await fails(ann.moveIn(home, EVERYTHING), "wrong_state");
    });

    test("a workspace that fills before the commit takes nothing, and does not tell what it holds", async () => {
      const team = await newTeam();
      const bob = await team.agent("bob", "claude");
      const batch = [eventOf()];
      expect((await team.stage(batch)).status).toBe(200);
      await bob.remember({ text: "Mine alone", private: true });
      const { error } = await team.commit(batch);
      expect(error).toMatchObject({
        code: "wrong_state",
        problem: "The workspace is not empty.",
        details: {},
      });
      expect((await (await team.human("ann")).list()).items).toEqual([]);
      expect(await team.staged()).toEqual([]);
    });

    test("a late fault undoes all, and events in the workspace's own origin cannot use up its counter", async () => {
      const team = await newTeam();
      const ann = await team.human("ann");
      const [{ origin }] = await exported(ann);
      const good = [eventOf({ origin, counter: 999_999_999 })];
      const twoTypes = [eventOf({ type: "todo.accepted", record: good[0].record, payload: {} })];
      await team.stage(good);
      expect((await team.commit(good, twoTypes)).error.problem).toMatch(/Batch 2 .* not staged/);
      for (const late of [twoTypes, [eventOf({ payload: null })]]) {
        expect((await team.stage(late, 2)).status).toBe(200);
        expect((await team.commit(good, late)).error.code).toBe("invalid_input");
        expect((await ann.list()).items).toEqual([]);
      }
      await team.post(await team.tokenOf("ann"), "move.begin", {
        input: { manifest: checksumOf("another") },
      });
      expect(await team.staged()).toEqual([]);

      await team.stage(good);
      const [one, other] = await Promise.all([team.commit(good), team.commit(good)]);
      expect([one.result.events, other.result]).toEqual([1, one.result]);
      await ann.remember({ text: "Afterwards" });
      expect((await exported(ann)).at(-1)).toMatchObject({ counter: 1 });
    });
  });
  return newTeam;
}

const newTeam = moving("SQLite", async () => undefined);

describe.runIf(hasPostgres)("with PostgreSQL", () => {
  let database;
  afterAll(() => database?.drop());
  moving("PostgreSQL", async () => (database ??= await lastingDatabase()).url);
});

test("no forgery and no secret is even staged", async () => {
  const team = await newTeam();
  const { payload, time } = eventOf();
  const bob = { kind: "human", id: "user@bob" };
  const { placement } = payload;
  const project = `project:${"a".repeat(20)}`;
  const page = (name, record = pageRecordId(project, name, 0)) => ({
    type: "page.saved",
    record,
    payload: { project, name, text: "", modifiedAt: time, inFile: true },
  });
  const agent = (record, agentId, person) => ({
    type: "agent.created",
    record,
    payload: { agentId, person },
  });
  const forgeries = {
    "not ann's": [
      ...["user@bob", "claude@later", "user", "claude@bob@ann", "a\0@ann", `${"a+".repeat(2000)}a@ann`].map(
        (id) => ({ actor: { kind: "agent", id } }),
      ),
      { actor: { kind: "system", id: "server" } },
      { payload: { ...payload, person: "user@bob" } },
      { payload: { ...payload, placement: { visibility: "direct", participants: [bob] } } },
      { type: "memo.purged", payload: { owner: bob, placement, createdAt: time, order: "" } },
      { type: "todo.assigned", payload: { to: bob } },
      { type: "agent.archived", record: "agent:claude@bob", payload: {} },
      agent("agent:claude@ann", "claude@bob", "user@ann"),
      agent("agent:claude@ann", "claude@ann", "user@bob"),
      { type: "profile.unset", record: "profile:user@bob", payload: { person: "user@ann", key: "a" } },
      {
        type: "settings.tuned",
        record: "settings:user@ann",
        payload: { person: "user@bob", thresholds: {} },
      },
    ],
    "id does not fit": [
      { record: "profile:user@ann" },
      { type: "agent.archived", record: ulid(), payload: {} },
      agent("agent:claude@ann", "codex@ann", "user@ann"),
      { type: "person.named", record: "person:user@ann", payload: { person: "user@ann", name: "bob" } },
      page("../../outside.md"),
      page("STATE.md", pageRecordId(project, "NEXT.md", 0)),
    ],
    "ahead of the server's": [{ clock: "299999999999999-999999" }, { time: "9999-01-01T00:00:00.000Z" }],
    "too high": [{ version: Number.MAX_SAFE_INTEGER }, { counter: Number.MAX_SAFE_INTEGER }],
    "its lease": [{ type: "todo.renewed", payload: { until: time, leaseMs: 1e15 } }],
    "a recall": [{ type: "usage.rolled", payload: { recalls: [{ at: 9e15, ids: [ulid()] }] } }],
    "a receipt": [
      { idempotency: { key: "k", request: null, result: {} } },
      { type: "request.answered", payload: {} },
    ],
    "newer Rookery": [{ type: "memory.invented" }, { format: 99 }],
    malformed: [{ payload: { content: 1 } }, { record: "a\0b" }],
    "a secret": [{ payload: { ...payload, content: { ...payload.content, text: `use ${SECRET}` } } }],
  };
  for (const [reason, all] of Object.entries(forgeries))
    for (const fields of all)
      expect([fields, (await team.stage([eventOf(), eventOf(fields)])).error?.problem]).toEqual([
        fields,
        expect.stringContaining(reason),
      ]);
  expect((await team.stage(["\0{"])).status).toBe(400);
  expect((await team.stage(Array(1001).fill("{}"))).status).toBe(413);
  expect((await team.stage([eventOf()], 501)).status).toBe(400);
  const input = { batch: 1, checksum: checksumOf(""), events: JSON.stringify(eventOf()) };
  expect((await team.post(await team.tokenOf("ann"), "move.stage", { input })).status).toBe(400);
  for (const { token } of [await team.newToken("bob"), await team.newToken("ann", { agent: "claude" })])
    for (const name of ["status", "begin", "stage", "commit"])
      expect((await team.post(token, `move.${name}`)).status).toBe(403);
  expect(await team.staged()).toEqual([]);
  expect((await team.stage([eventOf(page("STATE.md"))])).status).toBe(200);
});

test("nothing tells of what stays behind, nor of a private draft, and no consent is made up", async () => {
  const [team, shop, back] = [await newTeam(), await newShop(), newHome()];
  const { claude, codex, user } = shop;
  const cwd = repository(join(shop.folder, "diary"));
  const [there, gemini] = [await shop.agent("claude", { cwd }), await shop.agent("gemini", { cwd })];
  await (await shop.human({ cwd })).project.on();
  const kept = await gemini.remember({ text: "Stays at home" });
  const open = await claude.remember({ text: "A rude draft", private: true });
  await claude.revise(open.id, { text: "Polite", visibility: "workspace", expectVersion: 1 });
  const came = await there.remember({ text: "Came over" });
  await there.revise(came.id, { project: "shop", expectVersion: 1 });
  const went = await claude.remember({ text: "Went away" });
  await claude.revise(went.id, { project: "diary", expectVersion: 1 });
  await user.link([open.id, kept.id]);
  await user.reinforce([open.id, kept.id]);
  await claude.todos.add({ title: "Read", pool: true, memories: [kept.id, open.id] });
  const todo = await there.todos.add({ title: "Small job", to: "codex" });
  await codex.todos.accept(todo.id);
  await there.todos.update(todo.id, { title: "Huge job", expectVersion: 2 });
  await there.revise(todo.id, { project: "shop", expectVersion: 3 });

  const proxy = await newProxy(team.url, (call) => (call === "move.commit" ? "request" : undefined));
  await fails((await moverOf(team, "ann", proxy.url)).moveIn(shop, { project: ["Shop"] }), "unreachable");
  const [sent] = await team.staged();
  const before = statesIn(shop);
  for (const hidden of ["diary", "gemini", "rude", kept.id, went.id, before[kept.id].placement.project])
    expect(sent).not.toContain(hidden);

  const ann = await moverOf(team);
  expect(await ann.moveIn(shop, { project: ["shop"] })).toMatchObject({ staying: { projects: ["diary"] } });
  await ann.moveOut(back);
  const after = statesIn(back);
  expect([after[came.id], after[todo.id]]).toEqual([before[came.id], before[todo.id]]);
  expect([after[open.id].content.text, after[todo.id].status]).toEqual(["Polite", "assigned"]);
});

test("a purge after the preview stops the move", async () => {
  const [team, home] = [await newTeam(), newHome()];
  const [ann, user] = [await moverOf(team), await home.human()];
  const { id } = await user.remember({ text: "Never to be told" });
  const { snapshot } = await ann.preview(home, EVERYTHING);
  const purging = async () => Boolean(await user.purge(id));
  await fails(ann.moveIn(home, EVERYTHING, purging), "stale_version");
  await fails(ann.moveIn(home, { ...EVERYTHING, snapshot }), "stale_version");
  expect(await team.staged()).toEqual([]);
});
