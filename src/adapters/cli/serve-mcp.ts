import { randomUUID } from "node:crypto";
import { RookeryError } from "../../core/errors.js";
import type { Loaded } from "../../engine/command.js";
import { serveOnStdio } from "../mcp/stdio.js";

export const serveMcpCommand: Loaded = {
  summary: "Serve MCP on standard input and output, as the agent that --as names",
  fields: {},
  async run({ agent, session, connect }) {
    if (agent === undefined) {
      // As the human, a model would read every agent's private records.
      throw new RookeryError(
        "invalid_input",
        "An MCP server acts as one agent, and none is named.",
        "Add --as AGENT, such as --as claude.",
      );
    }
    const mcpProcess = randomUUID();
    await serveOnStdio((where) =>
      connect(
        {
          cwd: where.workspace,
          mcpProcess,
          source: { session: where.session ?? session, persona: where.persona },
        },
        "register",
      ),
    );
    return undefined;
  },
};
