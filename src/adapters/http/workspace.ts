import { FEATURES } from "../../app.js";
import { OPERATOR, type Principal } from "../../core/actors.js";
import type { Recall } from "../../core/usage.js";
import type { Context } from "../../engine/operation.js";
import { type Host, StoreService } from "../../engine/service.js";
import type { ModelChoice, Models } from "../../features/recall/semantic/port.js";
import { dropUselessMove } from "../../features/team/abandoned-moves.js";
import type { TeamHost } from "../../features/team/operation.js";
import { Accounts } from "../../store/accounts.js";
import type { Database } from "../../store/database.js";
import type { Store } from "../../store/port.js";
import type { Recheck } from "./credential.js";
import { notesOver } from "./recall-notes.js";
import { sentWorkplace } from "./sent-workplace.js";
import { servedSql, servedStore } from "./served-store.js";
import { Watch } from "./watch.js";

/** The model that whoever started the server chose, for every workspace. */
export interface Meaning {
  readonly models: Models;
  readonly choice: ModelChoice;
  readonly onFailure: (error: unknown) => void;
}

/** How long writes are gathered before they are embedded. */
const EMBED_AFTER_MS = 1000;

/** What one process holds of a workspace. All of it can be dropped at any time. */
export class Workspace {
  readonly name: string;
  readonly watch: Watch;
  /** Recalls that are not in the log yet. */
  readonly recalls: Recall[] = [];
  readonly models?: () => Promise<Models>;
  readonly #database: Database;
  readonly #store: Store;
  readonly #meaning?: Meaning;
  #closed = false;
  #hasRecords = false;
  #chosen?: Promise<void>;
  #timer?: NodeJS.Timeout;
  #embedding: Promise<unknown> = Promise.resolve();

  constructor(database: Database, name: string, meaning?: Meaning) {
    this.name = name;
    this.#database = database;
    this.#store = database.storeOf(name);
    this.#meaning = meaning;
    this.models = meaning && (async () => meaning.models);
    this.watch = new Watch(this.#store);
  }

  service(host: Omit<Host, "features" | "store">, recheck?: Recheck): StoreService {
    return new StoreService({
      ...host,
      features: FEATURES,
      store: servedStore(this.#database, this.#store, recheck),
    });
  }

  host(recheck?: Recheck): TeamHost {
    const sql = servedSql(this.#database, recheck);
    return {
      workspace: this.name,
      accounts: new Accounts(sql, this.name),
      sql,
      now: new Date(),
      as: (principal, work) => this.#as(principal, work, recheck),
    };
  }

  /** Call it after a write. What fails here is left for the next. */
  async noteWritten(): Promise<void> {
    if (this.#hasRecords) return;
    this.#hasRecords = await dropUselessMove(this.#database, this.name, this.#store).catch(() => false);
  }

  /** Makes the server's model the workspace's, once. */
  async prepare(): Promise<void> {
    const meaning = this.#meaning;
    if (!meaning) return;
    await (this.#chosen ??= this.#as(OPERATOR, async (context) => {
      await (await import("../../features/recall/semantic/manage.js")).choose(context, {
        ...meaning.choice,
        on: true,
      });
      this.embedSoon();
    }).catch((error: unknown) => {
      this.#chosen = undefined;
      throw error;
    }));
  }

  embedSoon(): void {
    const meaning = this.#meaning;
    if (!meaning || this.#closed) return;
    const embed = async (context: Context): Promise<unknown> => {
      this.#timer = undefined;
      return (await import("../../features/recall/semantic/manage.js")).catchUp.run(context, {});
    };
    this.#timer ??= setTimeout(() => {
      this.#embedding = this.#embedding.then(() => this.#as(OPERATOR, embed)).catch(meaning.onFailure);
    }, EMBED_AFTER_MS);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#embedding;
    await this.#store.close();
  }

  #as<Result>(
    principal: Principal,
    work: (context: Context) => Promise<Result>,
    recheck?: Recheck,
  ): Promise<Result> {
    const { workplace } = sentWorkplace({}, new Date(), { recallNotes: notesOver([]), models: this.models });
    return this.service(
      {
        principal,
        workplace,
        clock: () => new Date(),
        isOver: () => this.#closed,
      },
      recheck,
    ).perform(work);
  }
}
