import { Pool, TypeOverrides, types } from "pg";
import { hasCode, RookeryError } from "../../core/errors.js";
import { closed, explain } from "./failures.js";
import { PgConnection } from "./link.js";

export interface ConnectionLimits {
  readonly connections: number;
  readonly busyWaitMs: number;
  /** How long a transaction may be silent before PostgreSQL ends it, and so frees its workspace. */
  readonly silenceMs: number;
}

/** What the network and a loaded server are allowed, beyond any wait for a lock. */
const GRACE_MS = 5000;
/** An idle connection is worth keeping for its prepared statements. */
const IDLE_MS = 60_000;

/** A setting that an older server lacks is passed over. A `synchronous_commit` stricter than `on` stays. */
const CONFIGURE = `SELECT set_config(key, value, false) FROM json_each_text($1)
    WHERE current_setting(key, true) IS NOT NULL
  UNION ALL SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)`;

function settingsFor({ busyWaitMs, silenceMs }: ConnectionLimits): Record<string, string | number> {
  return {
    lock_timeout: Math.max(1, Math.ceil(busyWaitMs)),
    idle_in_transaction_session_timeout: silenceMs,
    // These two catch a process that froze in the middle of a message, which does not count as idle.
    tcp_user_timeout: silenceMs,
    transaction_timeout: "2h",
    default_transaction_isolation: "read committed",
    client_min_messages: "error",
    bytea_output: "hex",
    extra_float_digits: 3,
    // Every statement is written for one index, whatever the statistics say: see `schema.ts`.
    plan_cache_mode: "force_generic_plan",
    enable_seqscan: "off",
    enable_bitmapscan: "off",
    max_parallel_workers_per_gather: 0,
    jit: "off",
  };
}

/** The pool. */
export class Connections {
  readonly limits: ConnectionLimits;
  /** How long a short statement may go unanswered. */
  readonly answerMs: number;
  readonly #pool: Pool;

  constructor(url: string, limits: ConnectionLimits) {
    if (!/^postgres(?:ql)?:\/\//.test(url) || !URL.canParse(url.replace("@/", "@host/")))
      throw new RookeryError(
        "invalid_input",
        "The database URL is not valid.",
        "Write it as postgres://user:password@host:port/database, with special characters percent-encoded.",
      );
    this.limits = limits;
    this.answerMs = limits.busyWaitMs + GRACE_MS;
    const numbers = new TypeOverrides();
    numbers.setTypeParser(types.builtins.INT8, Number);
    const configure = {
      text: CONFIGURE,
      values: [JSON.stringify(settingsFor(limits))],
      query_timeout: GRACE_MS,
    };
    this.#pool = new Pool({
      connectionString: url,
      fallback_application_name: "rookery",
      max: limits.connections,
      connectionTimeoutMillis: Math.max(limits.busyWaitMs, GRACE_MS / 5),
      idleTimeoutMillis: IDLE_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: IDLE_MS / 2,
      pipeline: true,
      types: numbers,
      // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it
      onConnect: async (client) => {
        client.on("error", ignore);
        await client.query(configure);
      },
    });
    this.#pool.on("error", ignore);
  }

  /**
   * Takes a connection and runs `start` on it. One that died while idle shows only now, so if `start` can
   * safely be repeated, it is tried on the next. The caller gives the link back.
   */
  async open<Result>(
    start: (link: PgConnection) => Promise<Result>,
    canRepeat = true,
  ): Promise<[PgConnection, Result]> {
    const deadline = performance.now() + GRACE_MS;
    for (let tries = this.limits.connections; ; tries--) {
      const link = await this.#take();
      try {
        return [link, await start(link)];
      } catch (error) {
        await link.abandon();
        if (!canRepeat || tries === 0 || performance.now() > deadline || !hasCode(error, "unreachable"))
          throw error;
      }
    }
  }

  async use<Result>(work: (link: PgConnection) => Promise<Result>, canRepeat = true): Promise<Result> {
    const [link, result] = await this.open(work, canRepeat);
    link.release();
    return result;
  }

  async close(): Promise<void> {
    if (!this.#pool.ending) await this.#pool.end();
  }

  async #take(): Promise<PgConnection> {
    if (this.#pool.ending) throw closed();
    try {
      return new PgConnection(await this.#pool.connect());
    } catch (error) {
      throw explain(error);
    }
  }
}

/** A lost connection also fails its statements, and the pool drops it. Unheard, the event would end the process. */
function ignore(): void {}
