import { asRookeryError } from "../core/errors.js";
import { quote } from "../core/text.js";
import { VERSION } from "../core/version.js";
import type { Service } from "../operations/table.js";
import { toolDefinitions } from "./definitions.js";
import { McpServer, ProtocolError, ProtocolErrorCode } from "./libraries.js";
import { INSTRUCTIONS, TOOLS } from "./tools.js";

/** An MCP server over a service, which is bound to its actor: no argument can change who acts. */
export function createServer(service: Pick<Service, "run">): McpServer {
  const mcp = new McpServer({ name: "rookery", version: VERSION }, { instructions: INSTRUCTIONS });
  // Not `registerTool`: it would refuse `limit: "5"` before the operation could read it.
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler("tools/list", async () => ({ tools: await toolDefinitions() }));
  mcp.server.setRequestHandler("tools/call", async ({ params }) => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool) {
      const names = TOOLS.map(({ name }) => name).join(", ");
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `There is no tool ${quote(params.name)}. The tools are ${names}.`,
      );
    }
    try {
      return { content: [{ type: "text", text: await tool.call(service, params.arguments ?? {}) }] };
    } catch (thrown) {
      const { code, message } = asRookeryError(thrown);
      return { isError: true, content: [{ type: "text", text: `${code}: ${message}` }] };
    }
  });
  return mcp;
}
