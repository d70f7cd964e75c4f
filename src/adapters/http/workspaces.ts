import type { Database } from "../../store/database.js";
import { type Meaning, Workspace } from "./workspace.js";

/** Past this many, a process lets go of those that are idle, the least recently used first. */
const MOST_OPEN = 128;

/** The workspaces that a process has open. */
export class Workspaces {
  readonly database: Database;
  readonly #meaning?: Meaning;
  readonly #open = new Map<string, { workspace: Workspace; calls: number }>();

  constructor(database: Database, meaning?: Meaning) {
    this.database = database;
    this.#meaning = meaning;
  }

  /** Only for a workspace that is known to exist: using one makes it. */
  async use<Result>(name: string, work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    const entry = this.#open.get(name) ?? {
      workspace: new Workspace(this.database, name, this.#meaning),
      calls: 0,
    };
    this.#open.delete(name);
    this.#open.set(name, entry);
    entry.calls += 1;
    try {
      await this.#trim();
      await entry.workspace.prepare();
      return await work(entry.workspace);
    } finally {
      entry.calls -= 1;
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#open.values()].map(({ workspace }) => workspace.close()));
    await this.database.close();
  }

  async #trim(): Promise<void> {
    for (const [name, { workspace, calls }] of this.#open) {
      if (this.#open.size <= MOST_OPEN) return;
      if (calls > 0) continue;
      this.#open.delete(name);
      await workspace.close();
    }
  }
}
