import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { RookeryError, systemCode } from "../../core/errors.js";

export interface Callback {
  readonly address: string;
  /** The address that the browser came back to, with the provider's answer in its query. */
  arrival(waitSeconds: number): Promise<URL>;
  close(): void;
}

const HEADERS = { "Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store" };

/** Any page or program can reach loopback, so a request without `state` changes nothing. */
export async function listenForCallback(port: number, state: string): Promise<Callback> {
  const server = createServer();
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause: unknown) => {
    const problem = `The sign-in cannot listen on port ${port} of 127.0.0.1 (${systemCode(cause)}).`;
    throw new RookeryError("unreachable", problem, "Choose another with --port.", { cause });
  });
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  const arrived = new Promise<URL>((resolve) => {
    server.on("request", ({ method, url = "" }, response) => {
      const answer = url.startsWith("/callback?") ? new URL(url, address) : undefined;
      if (method !== "GET" || answer?.searchParams.get("state") !== state) {
        response.writeHead(404, HEADERS).end("Rookery is not waiting for this.\n");
        return;
      }
      response.on("close", () => resolve(answer));
      response.writeHead(200, HEADERS).end("You can close this page. The terminal shows the result.\n");
    });
  });

  let timer: NodeJS.Timeout | undefined;
  return {
    address,
    arrival: (waitSeconds) =>
      new Promise((resolve, reject) => {
        timer = setTimeout(() => reject(tooLate()), waitSeconds * 1000);
        void arrived.then(resolve);
      }),
    close() {
      clearTimeout(timer);
      server.close().closeAllConnections();
    },
  };
}

function tooLate(): RookeryError {
  return new RookeryError(
    "unauthorized",
    "The browser did not come back in time.",
    "Run `rookery login` again, and open its address on this machine. --wait gives you longer.",
  );
}
