import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { DatabaseSync } from "@photostructure/sqlite";
import { onTestFinished } from "vitest";
import { openDatabase } from "../../src/adapters/http/database.js";
import { ServerConnection } from "../../src/adapters/remote/connection.js";
import { moveIn, moveOut } from "../../src/adapters/remote/move.js";
import { newHome, repository } from "../support/scratch.js";

export const EVERYTHING = { allProjects: true, global: true };
export const SECRET = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;

/** A home with two agents at work in one project. */
export async function newShop() {
  const place = newHome();
  const cwd = repository(join(place.folder, "shop"));
  const [user, claude, codex] = [
    await place.human({ cwd }),
    await place.agent("claude", { cwd }),
    await place.agent("codex", { cwd }),
  ];
  return { ...place, cwd, user, claude, codex };
}

/** The two commands, in this process and with no patience. `url` may be a proxy's. */
export async function moverOf(team, member = "ann", url = team.url) {
  const route = {
    link: new ServerConnection({ url, workspace: team.workspace }, 0),
    token: await team.tokenOf(member),
  };
  return {
    preview: ({ home }, choice = {}) => moveIn({ ...route, home }, choice, async () => false),
    moveIn: ({ home }, choice = {}, consents = async () => true) =>
      moveIn({ ...route, home }, choice, consents),
    moveOut: ({ home }) => moveOut({ ...route, home }),
  };
}

/** By id, as the home's index has them. */
export function statesIn({ home }) {
  const db = new DatabaseSync(join(home, "rookery.db"));
  const rows = db.prepare("SELECT id, state FROM records").all();
  db.close();
  return Object.fromEntries(rows.map(({ id, state }) => [id, JSON.parse(state)]));
}

export async function stagedIn(team, databaseUrl) {
  const database = await openDatabase(team.serverHome, databaseUrl, 2);
  try {
    const sql = "SELECT events FROM uploads WHERE workspace = $1 ORDER BY batch";
    return (await database.query<{ events }>(sql, team.workspace)).map(({ events }) => events);
  } finally {
    await database.close();
  }
}

/** `dropsAt` may cut a call's link before the server has the request, or before the client has the reply. */
export async function newProxy(target, dropsAt) {
  const calls: string[] = [];
  async function pass(request, response) {
    const body = await buffer(request);
    const name = request.url.split("/").at(-1);
    const call = [name, JSON.parse(body.toString()).input?.batch].join(" ").trim();
    const drop = dropsAt(call);
    if (drop === "request") {
      request.socket.destroy();
      return;
    }
    calls.push(call);
    const headers = {
      authorization: request.headers.authorization,
      "x-request-id": request.headers["x-request-id"],
    };
    const reply = await fetch(target + request.url, { method: "POST", headers, body });
    const text = await reply.text();
    if (drop === "reply") request.socket.destroy();
    else response.writeHead(reply.status).end(text);
  }
  const server = createServer((request, response) => void pass(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as { port }).port}`, calls };
}
