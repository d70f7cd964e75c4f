import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { CLI } from "./scratch.js";

/**
 * Starts the built server as `agent`, with a real client. `call` gives a tool's text, after "ERROR "
 * if it is flagged as one. With `roots`, the client offers roots and lists what that function gives.
 */
export async function connect({ env, folder }, agent, { options = {}, cwd = folder, roots = null } = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  if (roots) {
    client.registerCapabilities({ roots: { listChanged: true } });
    client.setRequestHandler("roots/list", async () => ({ roots: (await roots()).map((uri) => ({ uri })) }));
  }
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", "--as", agent], env, cwd }),
  );
  onTestFinished(() => client.close());
  const call = async (name, args = {}, _meta?) => {
    const { content, isError } = await client.callTool({ name, arguments: args, _meta });
    return `${isError ? "ERROR " : ""}${content[0].text}`;
  };
  return { client, call };
}
