import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { openDatabase } from "../src/adapters/http/database.js";
import { Workspace } from "../src/adapters/http/workspace.js";
import { maskSecrets } from "../src/core/secrets/mask.js";
import { operatorToken } from "../src/features/team/first-token.js";
import type { OpenOptions } from "../src/index.js";
import { inScratch } from "./scratch.js";

export interface Served {
  readonly databaseUrl: string;
  /** For the clients. */
  readonly home: string;
  readonly newWorkspace: () => Promise<NonNullable<OpenOptions["server"]>>;
}

/** A few of the public texts look as if they held one, and a server would refuse those. */
export async function withoutSecrets(texts: readonly string[]): Promise<string[]> {
  const masked = [];
  for (const text of texts) masked.push(await maskSecrets(text));
  return masked;
}

/** Runs `work` beside one built `rookery serve`, on the PostgreSQL that `scripts/postgres.js` has started. */
export function withServer<Result>(
  flags: readonly string[],
  work: (served: Served) => Promise<Result>,
): Promise<Result> {
  const { TEST_DATABASE_URL: databaseUrl, HOME, PATH, ROOKERY_CACHE } = process.env;
  if (!databaseUrl) throw new Error("It needs PostgreSQL: node scripts/postgres.js npm run bench -- server");
  const cli = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
  return inScratch(async (home) => {
    const args = [cli, "serve", "--json", "--port", "0", "--rate", "1000000", "--home", home, ...flags];
    const env = { HOME, PATH, ROOKERY_CACHE, ROOKERY_DATABASE_URL: databaseUrl };
    const child = spawn(process.execPath, args, { env, stdio: "pipe" });
    child.stderr.resume();
    const [line] = (await once(createInterface(child.stdout), "line")) as [string];
    const { url } = JSON.parse(line) as { url?: string };
    if (url === undefined) throw new Error(line);
    const database = await openDatabase(home, databaseUrl, 2);
    const newWorkspace: Served["newWorkspace"] = async () => {
      const workspace = new Workspace(database, randomUUID());
      const { token } = await operatorToken(workspace.host(), {}).finally(() => workspace.close());
      return { url, workspace: workspace.name, token };
    };
    try {
      return await work({ databaseUrl, home, newWorkspace });
    } finally {
      child.kill();
      await Promise.all([once(child, "exit"), database.close()]);
    }
  });
}
