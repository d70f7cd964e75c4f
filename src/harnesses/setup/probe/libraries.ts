// Apart from setup's other libraries, since these take as long to load as the rest of a setup does.
export { Client } from "@modelcontextprotocol/client";
export { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
