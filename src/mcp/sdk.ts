// All that is used of the SDK. The build keeps it in a file of its own, which only `rookery mcp` reads.
export { McpServer, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
export { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
