import type { Transaction } from "../port.js";
import type { Connections } from "./connections.js";
import { busy } from "./failures.js";
import { begin } from "./head.js";
import type { PgConnection } from "./link.js";
import { TableContext } from "./scope.js";
import { type Caches, inSession } from "./session.js";

/** Beyond 64 savepoints PostgreSQL slows every snapshot. The time is how long other processes go without a turn. */
const GROUP = { writes: 32, ms: 50 };

interface Write {
  readonly work: (transaction: Transaction) => Promise<unknown>;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
  readonly timer: NodeJS.Timeout;
}

/**
 * A process's writes to one workspace. They wait here and not for the lock, so they hold one connection. Those
 * that are waiting when one ends share its commit, each behind a savepoint.
 */
export class WriteQueue {
  readonly #connections: Connections;
  readonly #workspace: string;
  readonly #caches: Caches;
  readonly #waiting = new Set<Write>();
  #isRunning = false;

  constructor(connections: Connections, workspace: string, caches: Caches) {
    this.#connections = connections;
    this.#workspace = workspace;
    this.#caches = caches;
  }

  add<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#waiting.delete(write);
        reject(busy("another writer"));
      }, this.#connections.limits.busyWaitMs);
      const write: Write = { work, resolve: (result) => resolve(result as Result), reject, timer };
      this.#waiting.add(write);
      if (!this.#isRunning) void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    for (let first = this.#next(); first; first = this.#next()) {
      const group = [first];
      let link: PgConnection | undefined;
      try {
        const [begun, head] = await begin(this.#connections, this.#workspace, "write");
        link = begun;
        const answers = await this.#commit(link, head, group);
        link.release();
        for (const answer of answers) answer();
      } catch (error) {
        await link?.abandon();
        for (const { reject } of group) reject(error);
      }
    }
    this.#isRunning = false;
  }

  /** Adds to `group` as it goes. A refusal waits for the commit too, since it may rest on what came before it. */
  async #commit(link: PgConnection, stored: string, group: Write[]): Promise<(() => void)[]> {
    const deadline = performance.now() + GROUP.ms;
    const hasMore = (): boolean =>
      this.#waiting.size > 0 && group.length < GROUP.writes && performance.now() < deadline;
    const answers: (() => void)[] = [];
    let [head, wrote] = [stored, false];
    for (const write of group) {
      const isFirst = write === group[0];
      if (!isFirst) link.send("SAVEPOINT one");
      try {
        const scope = new TableContext(link, this.#workspace, head);
        const result = await inSession(scope, this.#caches, write.work);
        // A write that is alone sends its changes with the commit. Otherwise its failure must stay its own.
        if (scope.wrote && (!isFirst || hasMore())) await link.settled();
        link.requireSound();
        [head, wrote] = [JSON.stringify(scope.head), wrote || scope.wrote];
        answers.push(() => write.resolve(result));
      } catch (error) {
        if (isFirst) throw error;
        await link.recover("ROLLBACK TO one");
        answers.push(() => write.reject(error));
      }
      if (!isFirst) link.send("RELEASE one");
      if (hasMore()) group.push(this.#next()!);
    }
    if (head !== stored)
      link.send("UPDATE heads SET head = $2 WHERE workspace = $1", [this.#workspace, head]);
    // Committing the lock alone would still wait for the disk.
    link.send(wrote || head !== stored ? "COMMIT" : "ROLLBACK");
    await link.settled();
    return answers;
  }

  #next(): Write | undefined {
    const [write] = this.#waiting;
    if (!write) return undefined;
    this.#waiting.delete(write);
    clearTimeout(write.timer);
    return write;
  }
}
