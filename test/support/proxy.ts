import { once } from "node:events";
import { createServer, request } from "node:http";
import { onTestFinished } from "vitest";

/**
 * A proxy on loopback. For each request `choose` gives the URL to pass it to, or answers by itself and gives nothing.
 * Where `loses` holds, the server's answer is dropped.
 */
export async function newProxy(choose, loses = (_incoming, _answer) => false) {
  const server = createServer((incoming, outgoing) => {
    const target = choose(incoming, outgoing);
    if (target === undefined) return;
    const { method, headers } = incoming;
    const passed = request(new URL(incoming.url, target), { method, headers, agent: false }, (answer) => {
      if (loses(incoming, answer)) answer.resume().on("end", () => outgoing.destroy());
      else answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(passed.on("error", () => outgoing.writeHead(502).end("Bad gateway")));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
