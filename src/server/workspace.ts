import { localOnly } from "../api/protocol.js";
import { OPERATOR, type Principal } from "../core/actors.js";
import type { Recall } from "../core/usage.js";
import type { Context } from "../operations/operation.js";
import type { ModelChoice, Models } from "../operations/semantic/port.js";
import { type Host, StoreService } from "../operations/service.js";
import { Accounts } from "../store/accounts.js";
import type { Database } from "../store/database.js";
import type { Archive, Store } from "../store/port.js";
import type { Premises } from "../team/operation.js";
import { notesOver } from "./recall-notes.js";
import { sentWorkplace } from "./sent-workplace.js";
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
  readonly #store: Store & Archive;
  readonly #meaning?: Meaning;
  #closed = false;
  #chosen?: Promise<void>;
  #timer?: NodeJS.Timeout;
  #embedding: Promise<unknown> = Promise.resolve();

  constructor(database: Database, name: string, meaning?: Meaning) {
    this.name = name;
    this.#database = database;
    this.#store = withoutArchive(database.storeOf(name));
    this.#meaning = meaning;
    this.models = meaning && (async () => meaning.models);
    this.watch = new Watch(this.#store);
  }

  service(host: Omit<Host, "store">): StoreService {
    return new StoreService({ ...host, store: this.#store });
  }

  premises(): Premises {
    return {
      workspace: this.name,
      accounts: new Accounts(this.#database, this.name),
      sql: this.#database,
      now: new Date(),
      as: (principal, work) => this.#as(principal, work),
    };
  }

  /** Makes the server's model the workspace's, once. */
  async prepare(): Promise<void> {
    const meaning = this.#meaning;
    if (!meaning) return;
    await (this.#chosen ??= this.#as(OPERATOR, async (context) => {
      await (await import("../operations/semantic/manage.js")).choose(context, {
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
      return (await import("../operations/semantic/manage.js")).catchUp.run(context, {});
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

  #as<Result>(principal: Principal, work: (context: Context) => Promise<Result>): Promise<Result> {
    const { workplace } = sentWorkplace({}, new Date(), { recallNotes: notesOver([]), models: this.models });
    return this.service({
      principal,
      workplace,
      clock: () => new Date(),
      isOver: () => this.#closed,
    }).perform(work);
  }
}

/** An embedded store could copy and read files, and no request may get at that. */
function withoutArchive(store: Store): Store & Archive {
  const refuse = (): never => {
    throw localOnly("That");
  };
  return {
    read: (work) => store.read(work),
    write: (work) => store.write(work),
    rawEvents: (after, limit) => store.rawEvents(after, limit),
    scrub: (record, keep) => store.scrub(record, keep),
    check: () => store.check(),
    close: () => store.close(),
    get home(): string {
      return refuse();
    },
    backup: refuse,
    locked: refuse,
    makePrivate: refuse,
    eventsIn: refuse,
  };
}
