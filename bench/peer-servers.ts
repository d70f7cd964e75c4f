import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { SetMemory, SetQuery } from "./sets.js";

/** How to start one memory server, and to store and search with its own tools. */
export interface Contender {
  readonly name: string;
  /** Its search looks for the whole query as a substring, so it is also asked word by word. */
  readonly matchesSubstrings?: boolean;
  /** Servers that are given the same home share a store. */
  start(home: string, agent: string): Promise<Client>;
  /** Gives the id that the server holds the memory under, or nothing if it refused. `serial` is unique in a store. */
  store(client: Client, memory: SetMemory, serial: number): Promise<string | undefined>;
  /** Gives ids, in the server's order. */
  search(client: Client, asked: Pick<SetQuery, "query" | "at">): Promise<string[]>;
}

export const LIMIT = 10;
const DEVKIT_SHORTEST = { title: 10, content: 50 };

export const ROOKERY: Contender = {
  name: "Rookery",
  start: (home, agent) =>
    connect([fileURLToPath(new URL("../dist/cli.cjs", import.meta.url)), "mcp", "--as", agent], home, {
      ROOKERY_HOME: join(home, "rookery"),
    }),
  async store(client, { text, at, thread, people }) {
    const answer = await call(client, "remember", { text, at, thread, people });
    return answer.refused ? undefined : /\[(\w+)\]/.exec(answer.text)![1];
  },
  async search(client, { query, at }) {
    const text = await ask(client, "recall", { query, now: at, limit: LIMIT, reinforce: false });
    return Array.from(text.matchAll(/^\[(\w+)\]/gm), ([, id]) => id!);
  },
};

/** An entity to a memory, since a search gives whole entities. */
export function serverMemory(installed: string): Contender {
  return {
    name: "server-memory",
    matchesSubstrings: true,
    start: (home) =>
      connect([entryOf(installed, "@modelcontextprotocol/server-memory")], home, {
        MEMORY_FILE_PATH: join(home, "memory.jsonl"),
      }),
    async store(client, memory, serial) {
      const entity = { name: label(serial), entityType: "memory", observations: [dated(memory)] };
      const { refused } = await call(client, "create_entities", { entities: [entity] });
      return refused ? undefined : entity.name;
    },
    async search(client, { query }) {
      const graph = JSON.parse(await ask(client, "search_nodes", { query })) as {
        entities: { name: string }[];
      };
      return graph.entities.map(({ name }) => name);
    },
  };
}

export function aiDevkit(installed: string): Contender {
  return {
    name: "@ai-devkit/memory",
    start: (home) => connect([entryOf(installed, "@ai-devkit/memory")], home),
    async store(client, memory, serial) {
      // Its index ignores the padding. A title made of the text's first words scored no better than a label.
      const { text } = await call(client, "memory_storeKnowledge", {
        title: label(serial).padEnd(DEVKIT_SHORTEST.title, "."),
        content: dated(memory).trim().padEnd(DEVKIT_SHORTEST.content, "."),
      });
      const { id, details } = JSON.parse(text) as { id?: string; details?: { existingId?: string } };
      return id ?? details?.existingId;
    },
    async search(client, { query }) {
      const text = await ask(client, "memory_searchKnowledge", { query, limit: LIMIT });
      return (JSON.parse(text) as { results: { id: string }[] }).results.map(({ id }) => id);
    },
  };
}

/** A unique word that no question holds. */
export function label(serial: number): string {
  return `zq${String(serial).padStart(5, "0")}`;
}

/** The peers have no field for when something was said, so the date goes in the text, as a question would put it. */
function dated({ text, at }: SetMemory): string {
  if (at === undefined) return text;
  const day = new Date(at.slice(0, "YYYY-MM-DD".length));
  return `${text}\n${day.toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" })}`;
}

/** The real path: @ai-devkit/memory serves nothing if it is started through a symbolic link. */
function entryOf(installed: string, name: string): string {
  return realpathSync(join(installed, "node_modules", name, "dist", "index.js"));
}

async function connect(args: string[], home: string, env: Record<string, string> = {}): Promise<Client> {
  mkdirSync(home, { recursive: true });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: home,
      env: { HOME: home, USERPROFILE: home, ...env },
      stderr: "ignore",
    }),
  );
  return client;
}

async function call(
  client: Client,
  name: string,
  args: Record<string, unknown>,
): Promise<{ text: string; refused: boolean }> {
  const { content, isError } = await client.callTool({ name, arguments: args });
  return { text: content[0]?.type === "text" ? content[0].text : "", refused: isError === true };
}

/** A search that fails must not pass for one that found nothing. */
async function ask(client: Client, name: string, args: Record<string, unknown>): Promise<string> {
  const { text, refused } = await call(client, name, args);
  if (refused) throw new Error(`${name} failed on ${JSON.stringify(args)}: ${text}`);
  return text;
}
