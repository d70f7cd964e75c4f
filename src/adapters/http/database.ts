import { join } from "node:path";
import type { Database } from "../../store/database.js";
import { SqliteDatabase } from "../../store/sqlite/database.js";

/** In the home, apart from the memory of whoever runs the server. */
export function serverFolder(home: string): string {
  return join(home, "server");
}

/** Ready for use: PostgreSQL if there is a URL, or else files in the home. */
export async function openDatabase(
  home: string,
  url: string | undefined,
  connections?: number,
): Promise<Database> {
  const database =
    url === undefined
      ? new SqliteDatabase(serverFolder(home))
      : new (await import("../../store/postgres/database.js")).PostgresDatabase(url, { connections });
  await database.prepare().catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  return database;
}
