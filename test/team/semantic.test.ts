import { text as textOf } from "node:stream/consumers";
import { expect, test } from "vitest";
import { answer, listen, vectorOf } from "../semantic/endpoint.js";
import { hasPostgres, newDatabase, sql } from "../support/postgres.js";
import { texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";

test.each(hasPostgres ? ["SQLite", "PostgreSQL"] : ["SQLite"])(
  "on %s, the server's model embeds by itself, and no client chooses it",
  async (store) => {
    const endpoint = await listen((incoming, outgoing) => {
      void textOf(incoming).then((body) =>
        outgoing.end(answer(JSON.parse(body).input.map((text) => vectorOf(text))).body),
      );
    });
    const team = await newServer({
      databaseUrl: store === "SQLite" ? undefined : await newDatabase(),
      endpoint,
      model: "mock",
    });
    const [ann, bob] = [await team.human("ann"), await team.agent("bob", "claude", { semantic: true })];
    const others = Array.from({ length: 30 }, (_, n) => ({
      text: `Unrelated remark ${n}`,
      visibility: "workspace",
    }));
    await bob.rememberMany([
      ...others,
      { text: "The automobile is red", visibility: "workspace" },
      { text: "My physician is away", private: true },
    ]);
    await expect
      .poll(() => bob.semantic.status(), { timeout: 30_000 })
      .toMatchObject({ on: true, embedded: 32, pending: 0 });
    expect((await texts(ann, "car"))[0]).toBe("The automobile is red");
    expect((await texts(bob, "doctor"))[0]).toBe("My physician is away");
    expect(await texts(ann, "doctor")).not.toContain("My physician is away");
    expect(await texts(await team.human("ann", { semantic: false }), "car")).toEqual([]);
    expect((await ann.semantic.status()).embedded).toBe(31);
    await expect(ann.semantic.off()).rejects.toMatchObject({ code: "local_only" });
  },
);

test.runIf(hasPostgres)("a server that may not make pgvector's extension says so at its start", async () => {
  const url = new URL(await newDatabase());
  const role = `${url.pathname.slice(1)}_owner`;
  await sql(url.href, `CREATE ROLE ${role} LOGIN; GRANT CREATE ON SCHEMA public TO ${role}`);
  const settings = {
    databaseUrl: Object.assign(new URL(url), { username: role }).href,
    endpoint: await listen(() => {}),
    model: "mock",
  };
  await expect(newServer(settings)).rejects.toThrow("CREATE EXTENSION vector");
  await sql(url.href, "CREATE EXTENSION vector");
  expect((await fetch(`${(await newServer(settings)).url}/ready`)).status).toBe(200);
});
