import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { RookeryError, systemCode } from "../../core/errors.js";
import { drain, httpServer } from "../http/http-server.js";
import { keepOpen } from "../local/open-home.js";
import { createApp } from "./app.js";
import { Guard } from "./guard.js";
import { USUAL_PORT } from "./settings.js";

export interface RunningViewer {
  /** It holds the token. */
  readonly url: string;
  readonly port: number;
  /** An address that works once, for a browser's arguments. */
  ticketUrl(): string;
  stop(): Promise<void>;
}

const HOST = "127.0.0.1";
/** Browsers hold connections open that never carry a request. */
const GRACE_MS = 500;

export async function startViewer(home: string, cwd: string, wanted?: number): Promise<RunningViewer> {
  const openHome = keepOpen(home);
  const stopping = new AbortController();
  let port = 0;
  const guard = new Guard(() => port);
  const server = httpServer(createApp({ openHome, guard, home, cwd, stopping: stopping.signal }));
  try {
    // A missing credential is better told in the terminal than in the page.
    await openHome.identity();
    port = await listen(server, wanted ?? USUAL_PORT).catch((error: unknown) =>
      wanted === undefined ? listen(server, 0) : Promise.reject(error),
    );
  } catch (error) {
    await openHome.close();
    throw error;
  }
  const origin = `http://${(server.address() as AddressInfo).address}:${port}`;
  return {
    url: `${origin}/?token=${guard.token}`,
    port,
    ticketUrl: () => `${origin}/?ticket=${guard.newTicket()}`,
    async stop() {
      stopping.abort();
      await drain(server, GRACE_MS);
      await openHome.close();
    },
  };
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, HOST), "listening").catch((cause: unknown) => {
    const code = systemCode(cause);
    const problem =
      code === "EADDRINUSE"
        ? `Port ${port} is taken, perhaps by another \`rookery ui\`.`
        : `The viewer cannot listen on port ${port} (${code}).`;
    throw new RookeryError("unreachable", problem, "Choose another with --port, or leave that out.", {
      cause,
    });
  });
  return (server.address() as AddressInfo).port;
}
