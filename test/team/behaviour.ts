import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exported, repository, scratch, texts } from "../support/scratch.js";

const fails = (call, code) => expect(call).rejects.toMatchObject({ code });
const plain = (actor) => actor.id.split("@")[0];

/**
 * What one person and their agents see, wherever the memory is kept. `newWorld` gives `human(options)` and
 * `agent(id, options)` for an empty one.
 */
export function behaviour(name, newWorld) {
  async function inProject() {
    const world = await newWorld();
    const cwd = repository(join(scratch(), "shop"));
    const [claude, codex] = [await world.agent("claude", { cwd }), await world.agent("codex", { cwd })];
    const page = (file) => join(cwd, ".rookery/memory", file);
    return { ...world, cwd, claude, codex, page };
  }

  describe(`${name}: memories`, () => {
    test("one agent recalls what is true now of another's, with its history", async () => {
      const { claude, codex } = await inProject();
      const old = await claude.remember({ text: "Staging listens on 5432", key: "port", at: "2026-01-01" });
      const now = await claude.remember({
        text: "Staging listens on 6432",
        key: "port",
        at: new Date("2026-02-01"),
      });
      expect(now).toMatchObject({ superseded: [old.id], project: "shop" });
      expect(await texts(codex, "which port is staging on?")).toEqual(["Staging listens on 6432"]);
      expect(await texts(codex, "staging", { asOf: "2026-01-15" })).toEqual(["Staging listens on 5432"]);
      expect((await codex.check({ text: "staging listens on 6432." })).similar[0]).toMatchObject({
        id: now.id,
        relation: "duplicate",
      });
      expect((await codex.brief()).text).toMatch(/brief for shop[^]*6432/);
      expect(plain((await codex.get(now.id)).author)).toBe("claude");
    });

    test("revising, forgetting and purging keep their codes and details", async () => {
      const { claude, codex, human } = await inProject();
      const { id } = await claude.remember({ text: "The cache holds ten entries" });
      await codex.revise(id, { text: "The cache holds twenty entries", expectVersion: 1 });
      await expect(claude.revise(id, { text: "x", expectVersion: 1 })).rejects.toMatchObject({
        code: "stale_version",
        details: { currentVersion: 2 },
      });
      await codex.forget(id);
      expect(await texts(claude, "cache")).toEqual([]);
      await fails(claude.purge(id), "forbidden");
      await fails(claude.get("ZZZZZZZZZZ"), "not_found");
      await fails(claude.remember({ text: " " }), "invalid_input");
      const user = await human();
      await user.purge(id);
      expect(JSON.stringify(await exported(user))).not.toContain("cache holds");
    });

    test("what is private is its owner's and the human's, and projects are apart", async () => {
      const { claude, codex, human, agent, cwd } = await inProject();
      const { id } = await claude.remember({ text: "My own hunch about the ledger", private: true });
      await claude.remember({ text: "The ledger closes on Fridays" });
      await claude.remember({ text: "Every ledger is in euros", global: true });
      expect(await texts(codex, "hunch")).toEqual([]);
      await fails(codex.get(id), "not_found");
      expect(await texts(await human({ cwd }), "hunch")).toHaveLength(1);
      const elsewhere = await agent("codex", { cwd: repository(join(scratch(), "blog")) });
      expect(await texts(elsewhere, "ledger")).toEqual(["Every ledger is in euros"]);
    });

    test("any text comes back as it was, a NUL too", async () => {
      const { claude } = await inProject();
      const text = "tool\0output '); DROP TABLE events; -- \ud800 \u{1f426} 鸟巢 \x01\x02";
      const one = await claude.remember({
        text,
        tags: ["a\0b"],
        key: "k\0",
        thread: "\0",
        idempotencyKey: "\0é",
      });
      const [other] = await claude.rememberMany([{ text: `again ${text}` }]);
      expect(await claude.get(one.id)).toMatchObject({ text, tags: ["a\0b"] });
      expect((await claude.get(other.id)).text).toBe(`again ${text}`);
      expect(await texts(claude, "output\0", { tags: ["a\0b"] })).toHaveLength(1);
      await fails(claude.get("\0"), "not_found");
    });

    test("a retry writes nothing, also of more entries than one request holds", async () => {
      const { claude } = await inProject();
      const entries = Array.from({ length: 1100 }, (_, n) => ({ text: `entry ${n}` }));
      await fails(claude.rememberMany([...entries, { text: "late", at: "03/04/2027" }]), "invalid_input");
      expect((await claude.list()).items).toEqual([]);
      const ids = await claude.rememberMany(entries, { idempotencyKey: "bulk" });
      expect(await claude.rememberMany(entries, { idempotencyKey: "bulk" })).toEqual(ids);
      expect((await claude.agents.show("claude")).memories).toBe(1100);
      expect((await claude.get(ids[1099].id)).text).toBe("entry 1099");
      await fails(claude.remember({ text: "other", idempotencyKey: "bulk" }), "idempotency_conflict");
    });

    test("a memory goes stale with its file, until it is reconfirmed", async () => {
      const { claude, codex, cwd } = await inProject();
      writeFileSync(join(cwd, "tax.ts"), "19");
      await fails(claude.remember({ text: "x", files: ["none.ts"] }), "invalid_input");
      const { id } = await claude.remember({ text: "The tax rate is a constant", files: ["tax.ts"] });
      const hit = async () => (await codex.recall({ query: "tax rate" })).hits[0];
      expect((await hit()).stale).toBeUndefined();
      writeFileSync(join(cwd, "tax.ts"), "20");
      expect(await hit()).toMatchObject({ stale: true, why: expect.stringContaining("tax.ts has changed") });
      expect((await codex.about([join(cwd, "tax.ts")])).items).toMatchObject([{ id, stale: true }]);
      await codex.reconfirm(id);
      expect((await hit()).stale).toBeUndefined();
    });

    test("links, the profile and the feed", async () => {
      const { claude, codex } = await inProject();
      const { watermark } = await codex.list();
      const waiting = codex.changes({ after: watermark, wait: 30 });
      const [a, b] = await claude.rememberMany([
        { text: "Deploys need a freeze" },
        { text: "Ask finance first" },
      ]);
      expect((await waiting).items.map(({ id }) => id)).toEqual([a.id, b.id]);
      await claude.link([a.id, b.id]);
      expect(await texts(codex, "deploys")).toEqual(["Deploys need a freeze", "Ask finance first"]);
      await claude.profile.set("role", "baker");
      expect((await codex.brief()).text).toContain("baker");
      expect((await codex.doctor()).ok).toBe(true);
    });
  });

  describe(`${name}: what the viewer needs`, () => {
    test("a count is the length of its list, also for statuses that follow the clock", async () => {
      const { claude, codex } = await inProject();
      const [first] = await claude.rememberMany([
        { text: "a" },
        { text: "b", pin: true },
        { text: "c", private: true },
      ]);
      await claude.forget(first.id);
      await claude.memos.send({ to: "codex", subject: "Now", body: "." });
      await claude.memos.send({ to: "codex", subject: "Later", body: ".", notBefore: "2099-01-01" });
      await claude.reserve({ paths: ["src"], reason: "tidying" });
      const cases = [
        [{}, 3],
        [{ all: true }, 5],
        [{ pin: true }, 1],
        [{ type: "memory", status: "forgotten" }, 1],
        [{ status: "scheduled" }, 1],
        [{ status: ["sent", "scheduled"] }, 2],
        [{ status: "active" }, 1],
        [{ status: "expired" }, 0],
      ] as const;
      for (const [filters, total] of cases) {
        const listed = (await codex.list(filters)).items.length;
        expect([filters, await codex.count(filters), listed]).toEqual([filters, { total }, total]);
      }
    });

    test("the timeline is the feed backwards, across pages, and only what the reader may see", async () => {
      const { claude, codex } = await inProject();
      const [{ id }] = await claude.rememberMany([
        { text: "a" },
        { text: "b", private: true },
        { text: "c" },
      ]);
      await claude.forget(id);
      const first = await codex.timeline({ limit: 2 });
      const second = await codex.timeline({ limit: 2, cursor: first.cursor });
      expect([first.more, second.more, second.cursor]).toEqual([true, false, undefined]);
      expect([...first.items, ...second.items]).toEqual((await codex.changes()).items.toReversed());
      expect(first.items.map(({ event }) => event)).toEqual(["memory.forgotten", "memory.created"]);
    });

    test("revert takes back a revision, but not who may read, and brings back a superseded value", async () => {
      const { claude, codex } = await inProject();
      const { id } = await claude.remember({ text: "The port is 5432", key: "port", source: "deploy.yml" });
      const change = { text: "The port is 1", tags: ["db"], clear: ["source"], visibility: "personal" };
      await claude.revise(id, { ...change, expectVersion: 1 });
      await fails(codex.revert(id, { version: 1, expectVersion: 1 }), "stale_version");
      await fails(codex.revert(id, { version: 9, expectVersion: 3 }), "invalid_input");
      await codex.revert(id, { version: 1, expectVersion: 3 });
      const reverted = await codex.get(id);
      expect(reverted).toMatchObject({
        text: "The port is 5432",
        source: "deploy.yml",
        visibility: "personal",
      });
      expect(reverted.tags).toBeUndefined();

      const next = await claude.remember({ text: "The port is 6432", supersedes: id });
      await claude.remember({ text: "The port is 7432", supersedes: next.id });
      const copy = await codex.revert(id, { expectVersion: (await codex.get(id)).version });
      expect(await texts(claude, "port")).toEqual(["The port is 5432"]);
      expect(await claude.get(copy.id)).toMatchObject({
        key: "port",
        source: "deploy.yml",
        status: "current",
      });
      await claude.forget(copy.id);
      await fails(claude.revert(copy.id, { expectVersion: 2 }), "wrong_state");
    });

    test("the board has each todo in one column, the most urgent first, with what it waits for", async () => {
      const { claude, codex } = await inProject();
      const add = (title, more = {}) => claude.todos.add({ title, pool: true, ...more });
      const schema = await add("Schema");
      await add("Docs");
      await add("Cart", { blockedBy: [schema.id], priority: "high" });
      await claude.todos.add({ title: "Review", to: "codex" });
      await codex.todos.done((await add("Plan")).id);
      await codex.todos.claim(schema.id);
      const titles = async (column) => (await claude.todos.board({ column })).items.map(({ title }) => title);
      expect(await Promise.all(["offered", "open", "claimed", "done"].map(titles))).toEqual([
        ["Review"],
        ["Cart", "Docs"],
        ["Schema"],
        ["Plan"],
      ]);
      expect(await claude.todos.board({ column: "open", limit: 1 })).toMatchObject({
        items: [{ waitsFor: [{ id: schema.id, title: "Schema" }] }],
        total: 2,
        more: true,
      });
    });
  });

  describe(`${name}: work`, () => {
    test("a todo needs consent, and a claim is won once", async () => {
      const { claude, codex } = await inProject();
      const given = await claude.todos.add({ title: "Review", to: "codex", due: "2031-03-01" });
      await fails(claude.todos.accept(given.id), "forbidden");
      expect((await codex.inbox()).items).toMatchObject([{ id: given.id, status: "assigned" }]);
      expect((await codex.todos.accept(given.id)).status).toBe("open");
      const { id } = await claude.todos.add({ title: "Migrate", pool: true });
      const claims = await Promise.allSettled(
        [claude, codex, claude, codex].map((one) => one.todos.claim(id)),
      );
      expect(claims.map(({ status, reason }) => reason?.code ?? status).toSorted()).toEqual([
        ...Array(3).fill("already_claimed"),
        "fulfilled",
      ]);
    });

    test("memos, kudos, aliases and reservations", async () => {
      const { claude, codex, human, agent, cwd } = await inProject();
      const user = await human({ cwd });
      await user.agents.update("codex", { aliases: ["cx"] });
      const memo = await claude.memos.send({ to: "cx", subject: "Prices", body: "Round down?" });
      await claude.memos.send({ to: "human", subject: "Done", body: "All green" });
      expect((await (await agent("cx", { cwd })).memos.read(memo.id)).body).toBe("Round down?");
      expect((await user.inbox()).items).toMatchObject([{ title: "Done" }]);
      await codex.kudos.give({ to: "claude", title: "Thanks", reason: "Fast" });
      expect((await user.kudos.tally()).items[0].received).toBe(1);

      const held = await claude.reserve({ paths: ["src/db/**"], reason: "migrating" });
      await fails(codex.reserve({ paths: [join(cwd, "src/db/a.ts")], reason: "mine" }), "already_reserved");
      await fails(codex.release({ id: held.id }), "forbidden");
      await user.release({ id: held.id });
      expect((await codex.reservations()).items).toEqual([]);
    });
  });

  describe(`${name}: files`, () => {
    test("pages stay files, with their versions in the log", async () => {
      const { claude, codex, page } = await inProject();
      expect(await claude.project.on()).toMatchObject({
        on: true,
        tracked: false,
        created: expect.arrayContaining(["STATE.md"]),
      });
      writeFileSync(page("STATE.md"), "# State\n\nThe checkout crashes on coupons.\n");
      expect(await texts(codex, "coupons")).toEqual([expect.stringContaining("crashes on coupons")]);
      const { version } = await codex.pages.show("STATE");
      await codex.pages.write("STATE", "# State\n\nAll mended.", { expectVersion: version });
      expect(readFileSync(page("STATE.md"), "utf8")).toBe("# State\n\nAll mended.\n");
      await fails(claude.pages.write("STATE", "late", { expectVersion: version }), "stale_version");
      await claude.pages.restore("STATE");
      expect(readFileSync(page("STATE.md"), "utf8")).toContain("coupons");
      expect((await claude.pages.history("STATE")).items).toHaveLength(4);

      await claude.pages.write("billing", "# Billing\n\nInvoices go out monthly.");
      expect(readFileSync(page("INDEX.md"), "utf8")).toContain("billing.md");
      rmSync(page("billing.md"));
      expect(await texts(codex, "invoices monthly")).toEqual([]);
    });

    test("a decision gets its entry, and loses it with a purge", async () => {
      const { claude, human, page, cwd } = await inProject();
      await claude.project.on();
      const made = await claude.remember({ text: "Use pnpm", kind: "decision", rationale: "one lockfile" });
      expect(made.warnings).toBeUndefined();
      expect(readFileSync(page("DECISIONS.md"), "utf8")).toContain("Use pnpm");
      expect(await texts(claude, "pnpm")).toHaveLength(1);
      await (await human({ cwd })).purge(made.id);
      expect(readFileSync(page("DECISIONS.md"), "utf8")).not.toContain("pnpm");
    });

    test("a persona is a file, and arrives with what it has learned", async () => {
      const { agent } = await newWorld();
      const claude = await agent("claude");
      const { file } = await claude.personas.create({
        name: "baker",
        description: "Bread",
        triggers: ["sourdough"],
      });
      await claude.personas.newScript({ name: "baker", script: "proof.py", purpose: "Times the proof" });
      await claude.learn({
        title: "Cold proof",
        triggers: "dough",
        worked: "A night in the fridge",
        persona: "baker",
      });
      const summoned = await claude.summon("my sourdough is flat");
      expect(summoned).toMatchObject({ persona: { id: "baker", file }, patterns: [{ title: "Cold proof" }] });
      expect(summoned.resources).toMatchObject([{ name: "scripts/proof.py" }]);
      expect(summoned.resources[0].missing).toBeUndefined();
      expect(
        (await claude.convene("Rye or wheat?", { personas: ["baker", "domain-researcher"] })).members,
      ).toHaveLength(2);
    });
  });
}
