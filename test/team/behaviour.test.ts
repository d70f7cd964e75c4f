import { afterAll, describe } from "vitest";
import { hasPostgres, lastingDatabase } from "../support/postgres.js";
import { newHome } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { behaviour } from "./behaviour.js";

async function remote(settings) {
  const team = await newServer(settings);
  const { home } = newHome();
  // Not the admin, who may do more.
  await team.tokenOf("root");
  return {
    human: (options) => team.human("ann", { home, ...options }),
    agent: (id, options) => team.agent("ann", id, { home, ...options }),
  };
}

behaviour("local", newHome);
behaviour("remote on SQLite", () => remote());

describe.runIf(hasPostgres)("with PostgreSQL", () => {
  let database;
  afterAll(() => database?.drop());
  behaviour("remote on PostgreSQL", async () =>
    remote({ databaseUrl: (database ??= await lastingDatabase()).url }),
  );
});
