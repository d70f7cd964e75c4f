import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "../../app.js";
import { messageOf } from "../../core/errors.js";
import { StdioServerTransport, serveStdio } from "./libraries.js";
import { createServer, type ServerHost, type Whereabouts } from "./server.js";

const PAUSE_MS = { usual: 2000, afterFailure: 60_000 };

const PARENT_CHECK_MS = 1000;
/** After the client has gone: the time for its last requests to start, and the most they get to finish. */
const SETTLE_MS = 50;
const GRACE_MS = 2000;
/** Each holds a connection, and a client may start any number of conversations. */
const MOST_SERVICES = 16;

/** Serves both generations of the protocol until the client is gone. */
export async function serveOnStdio(connect: (where: Whereabouts) => Service): Promise<void> {
  const report = (error: unknown): void => console.error(`rookery mcp: ${messageOf(error)}`);
  const services = new Map([["{}", connect({})]]);
  // The handshake does not wait for the store. If this fails, each call tries again.
  const registered = services.get("{}")!.register().catch(report);

  const calls = new Set<Promise<unknown>>();
  const serviceFor = (where: Whereabouts): Service => {
    const key = JSON.stringify(where);
    if (!services.has(key) && services.size >= MOST_SERVICES && calls.size === 1) {
      for (const idle of services.values()) idle.close().catch(report);
      services.clear();
    }
    if (!services.has(key)) services.set(key, connect(where));
    return services.get(key)!;
  };
  const host: ServerHost = {
    serve(where, call) {
      const answer = where.then((found) => call(serviceFor(found)));
      calls.add(answer);
      return answer.finally(() => calls.delete(answer));
    },
  };

  // The SDK drops what is under way when its input ends, so it is not told until that is answered.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input);
  const server = serveStdio(() => createServer(host), { transport, onerror: report });
  const [background, stop] = [connect({}), new AbortController()];
  void embedInBackground(background, stop.signal);
  await clientGone(transport);
  stop.abort();
  background.close().catch(report);

  // Whatever is still waiting for the store then was never acknowledged.
  setTimeout(() => process.exit(), GRACE_MS).unref();
  await Promise.allSettled([registered, sleep(SETTLE_MS)]);
  while (calls.size > 0) await Promise.allSettled([...calls, sleep(SETTLE_MS)]);
  await server.close();
  process.stdin.destroy();
}

function clientGone(transport: StdioServerTransport): Promise<void> {
  return new Promise((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
    process.stdin.once("end", resolve).once("error", resolve);
    process.once("SIGTERM", resolve).once("SIGINT", resolve).once("SIGHUP", resolve);
    // Standard input stays open after the client dies if another of its children inherited the pipe.
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && resolve(), PARENT_CHECK_MS).unref();
  });
}

/** Embeds what any process has written, for as long as the server runs. A recall says what is wrong with a model. */
async function embedInBackground(service: Service, stop: AbortSignal): Promise<void> {
  let pause = PAUSE_MS.usual;
  while (await sleep(pause, true, { signal: stop, ref: false }).catch(() => false)) {
    pause = await service.run("semantic.catchUp", { ifIdle: true }).then(
      () => PAUSE_MS.usual,
      () => PAUSE_MS.afterFailure,
    );
  }
}
