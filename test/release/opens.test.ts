import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { eventsIn } from "../support/machines.js";
import { hasPostgres, newDatabase } from "../support/postgres.js";
import { exported, git, newHome, repository, scratch, texts } from "../support/scratch.js";
import { newServer, teamAt } from "../support/server.js";
import { recordsOf } from "./records.js";

// 0.1.0.zip holds what that release wrote, and what it then showed of each record. write.ts made it.

function unpacked() {
  const folder = scratch();
  for (const [name, bytes] of Object.entries(
    unzipSync(readFileSync(new URL("0.1.0.zip", import.meta.url))),
  )) {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), bytes, { mode: 0o600 });
  }
  return { path: (name) => join(folder, name), read: (name) => readFileSync(join(folder, name), "utf8") };
}

/** 0.1.0 gave a record's creator as its author, whoever had rewritten it. */
async function asFirstShown(rookery) {
  const records = Object.entries(await recordsOf(rookery));
  return Object.fromEntries(
    records.map(([id, record]) => [id, { ...record, author: record.createdBy ?? record.author }]),
  );
}

function remoteOf(bundle) {
  const remote = join(scratch(), "keep.git");
  git(dirname(remote), "clone", "--bare", bundle, remote);
  return remote;
}

const WAYS = {
  home: async ({ home }, { path }) => cpSync(path("home"), home, { recursive: true }),
  backup: async ({ human }, { path }) => (await human()).restore(path("backup.db")),
  export: async ({ human }, { path }) => (await human()).restore(path("export.jsonl")),
  async keep({ human }, { path }) {
    const rookery = await human();
    await rookery.keeps.init({ remote: remoteOf(path("keep.bundle")) });
    await rookery.sync();
  },
};

test.each(Object.entries(WAYS))("the %s of 0.1.0 opens whole, and takes writes", async (_, bring) => {
  const [place, old] = [newHome(), unpacked()];
  await bring(place, old);
  const [you, codex] = [await place.human(), await place.agent("codex")];
  const records = JSON.parse(old.read("records.json"));
  expect(Object.keys(records).length).toBeGreaterThan(30);
  expect(await asFirstShown(you)).toMatchObject(records);
  // The person got a name for the shared keep after the home's keep was saved.
  const events = eventsIn(old.read("export.jsonl")).filter(({ type }) => type !== "person.named");
  expect(await exported(you)).toEqual(expect.arrayContaining(events));
  expect((await you.profile.show()).items).toContainEqual(
    expect.objectContaining({ key: "city", value: "York" }),
  );
  expect(await texts(you, "Node", { allProjects: true })).toEqual(["Use Node 20"]);

  const pin = Object.values(records).find(({ text }) => text === "Never push to main");
  await expect(codex.forget(pin.id)).rejects.toMatchObject({ code: "forbidden" });
  await codex.remember({ text: "Written after the upgrade" });
  await you.rebuild();
  expect((await you.doctor()).checks.filter(({ ok, name }) => !ok && name !== "permissions")).toEqual([]);
});

test("a teammate joins a shared keep of 0.1.0", async () => {
  const [place, old] = [newHome(), unpacked()];
  const cwd = repository(join(place.folder, "shop"));
  git(cwd, "remote", "add", "origin", "https://example.com/acme/shop.git");
  const bob = await place.human({ cwd });
  await bob.keeps.init({ remote: remoteOf(old.path("shared.bundle")), shared: true });
  await bob.sync({ yes: true });
  const shared = Object.values(JSON.parse(old.read("records.json"))).filter(
    ({ visibility, project, status }) =>
      ["workspace", "public"].includes(visibility) && project === "shop" && status !== "purged",
  );
  expect(shared.length).toBeGreaterThan(20);
  expect(await recordsOf(bob)).toMatchObject(
    Object.fromEntries(shared.map(({ id, text, title }) => [id, text === undefined ? { title } : { text }])),
  );
});

const SERVERS = {
  "sqlite-server": ({ path }) => newServer({}, path("sqlite-server")),
  async "postgres-server"({ path }) {
    const databaseUrl = await newDatabase();
    const psql = join(process.env.TEST_POSTGRES_BIN, "psql");
    execFileSync(psql, ["--quiet", "--set", "ON_ERROR_STOP=1", "--file", path("postgres.sql"), databaseUrl]);
    return { ...(await newServer({ databaseUrl })), databaseUrl };
  },
};

test.for(Object.entries(SERVERS))(
  "the database of a %s of 0.1.0 opens whole",
  async ([name, start], { skip }) => {
    skip(name === "postgres-server" && !hasPostgres);
    const old = unpacked();
    const { url, serverHome, databaseUrl } = await start(old);
    const ann = await teamAt(url, serverHome, databaseUrl, "acme").human("ann");
    expect(await asFirstShown(ann)).toMatchObject(JSON.parse(old.read(`${name}.json`)));
    expect(await texts(ann, "staging")).toEqual(["Staging listens on 6432"]);
    await ann.remember({ text: "Staging listens on 7432", key: "port" });
    expect(await texts(ann, "staging")).toEqual(["Staging listens on 7432"]);
  },
);
