import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { APIS } from "./apis.js";

function strings(value) {
  if (typeof value === "string") return [value];
  return value !== null && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}

/** A model on loopback that plays a script and keeps what it was sent, also in the file `log`. */
export async function startModel(log) {
  let script = [];
  let received = [];
  let answers = 0;

  async function answer(request, response) {
    const api = APIS.find(({ route }) => route.test(request.url.split("?")[0]));
    if (!api || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    appendFileSync(log, `${JSON.stringify(body)}\n`);
    const tools = api.tools(body);
    // A request without tools is the harness's own errand, such as a title or a summary.
    const errand = tools.length === 0;
    if (!errand) received.push({ tools, text: strings(body).join("\n") });
    const step = (errand ? undefined : script.shift()) ?? { text: "Nothing to add." };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events({ tokens: 100, ...step }, ++answers))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    return response.end();
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Answers with `steps` in turn. The list that it returns fills with the requests from now on. */
    play(steps) {
      script = [...steps];
      received = [];
      return received;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
