// All that is used of the SDK. The build keeps each folder's `libraries.ts` out of the command's start-up.
export { createMcpHandler, McpServer, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
export { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
