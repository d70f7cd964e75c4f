import { asRookeryError } from "../core/errors.js";
import { quote } from "../core/text.js";
import { VERSION } from "../core/version.js";
import type { Service } from "../operations/table.js";
import { toolDefinitions } from "./definitions.js";
import { McpServer, ProtocolError, ProtocolErrorCode } from "./libraries.js";
import { INSTRUCTIONS, TOOLS } from "./tools.js";
import { workspaceFinder } from "./workspace.js";

export interface ServerHost {
  /** For the folder that the client names, or else the server's own. All are bound to one actor. */
  serviceIn(workspace: string | undefined): Pick<Service, "run">;
  /** Notes a call that must be answered before the server ends. */
  track<Result>(call: Promise<Result>): Promise<Result>;
}

/** An MCP server for one actor: no argument can change who acts. */
export function createServer(host: ServerHost): McpServer {
  const mcp = new McpServer({ name: "rookery", version: VERSION }, { instructions: INSTRUCTIONS });
  const workspaceOf = workspaceFinder(mcp);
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
      const call = workspaceOf(params._meta).then((folder) =>
        tool.call(host.serviceIn(folder), params.arguments ?? {}),
      );
      return { content: [{ type: "text", text: await host.track(call) }] };
    } catch (thrown) {
      const { code, message } = asRookeryError(thrown);
      return { isError: true, content: [{ type: "text", text: `${code}: ${message}` }] };
    }
  });
  return mcp;
}
