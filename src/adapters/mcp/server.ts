import type { OperationName, ResultOf } from "../../app.js";
import { asRookeryError, EXIT_CODES } from "../../core/errors.js";
import { withNoticesOf } from "../../core/secrets/notices.js";
import { quote } from "../../core/text.js";
import { VERSION } from "../../core/version.js";
import type { Arguments, Runner, Tool } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { toolDefinitions } from "./definitions.js";
import { McpServer, ProtocolError, ProtocolErrorCode } from "./libraries.js";
import { PROMPTS } from "./prompts.js";
import { RESOURCE_TEMPLATES, RESOURCES, readResource } from "./resources.js";
import { Summoned } from "./summoned.js";
import { allTools, INSTRUCTIONS } from "./tools.js";
import { sessionOf, workspaceFinder } from "./workspace.js";

/** What the client says of a call. Where it says nothing, the server's own holds. */
export interface Whereabouts {
  readonly workspace?: string;
  readonly session?: string;
  readonly persona?: string;
}

export interface ServerHost {
  /** The client's folders are on another machine, so none is looked for. */
  readonly isRemote?: boolean;
  /** Runs a call, which is answered before the server ends. Every service is bound to the one actor. */
  serve<Result>(where: Promise<Whereabouts>, call: (service: Runner) => Promise<Result>): Promise<Result>;
}

/** An MCP server for one actor: no argument can change who acts. */
export function createServer(host: ServerHost): McpServer {
  const mcp = new McpServer({ name: "rookery", version: VERSION }, { instructions: INSTRUCTIONS });
  const { server } = mcp;
  const workspaceOf = host.isRemote ? async (): Promise<undefined> => undefined : workspaceFinder(mcp);
  const summoned = new Summoned();
  const serve = <Result>(meta: unknown, call: (service: Runner) => Promise<Result>): Promise<Result> => {
    const session = sessionOf(meta);
    return host.serve(
      workspaceOf(meta).then((workspace) => ({ workspace, session, persona: summoned.in(session) })),
      (service) => call(summoned.watch(service, session)),
    );
  };

  // Not `registerTool`: it would refuse `limit: "5"` before the operation could read it.
  server.registerCapabilities({ tools: {}, resources: {}, prompts: {} });
  server.setRequestHandler("tools/list", async () => ({ tools: await toolDefinitions() }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const tool = named(await allTools(), params.name, "tool");
    try {
      const text = await serve(params._meta, (service) => callTool(tool, service, params.arguments ?? {}));
      return { content: [{ type: "text", text }] };
    } catch (thrown) {
      const { code, message } = asRookeryError(thrown);
      return { isError: true, content: [{ type: "text", text: `${code}: ${message}` }] };
    }
  });

  server.setRequestHandler("resources/list", async () => ({ resources: RESOURCES }));
  server.setRequestHandler("resources/templates/list", async () => ({
    resourceTemplates: RESOURCE_TEMPLATES,
  }));
  server.setRequestHandler("resources/read", async ({ params: { uri, _meta } }) => {
    const text = await serve(_meta, (service) => readResource(service, uri)).catch(refuse);
    if (text === undefined)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no resource ${quote(uri)}.`);
    return { contents: [{ uri, mimeType: "text/plain", text }] };
  });

  server.setRequestHandler("prompts/list", async () => ({
    prompts: PROMPTS.map(({ text: _, ...prompt }) => prompt),
  }));
  server.setRequestHandler("prompts/get", async ({ params }) => {
    const prompt = named(PROMPTS, params.name, "prompt");
    const text = await serve(params._meta, (service) => prompt.text(service, params.arguments ?? {})).catch(
      refuse,
    );
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  });
  return mcp;
}

/** Whatever the tool makes of its results, the agent hears what was masked. */
async function callTool(tool: Tool, service: Runner, args: Arguments): Promise<string> {
  const results: unknown[] = [];
  const run = async <Name extends OperationName>(name: Name, input?: unknown): Promise<ResultOf<Name>> => {
    const result = await runUnchecked(service, name, input);
    results.push(result);
    return result;
  };
  return withNoticesOf(results, await tool.call({ run }, args));
}

function named<Entry extends { name: string }>(all: readonly Entry[], name: string, noun: string): Entry {
  const found = all.find((entry) => entry.name === name);
  if (found) return found;
  const names = all.map((entry) => entry.name).join(", ");
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `There is no ${noun} ${quote(name)}. The ${noun}s are ${names}.`,
  );
}

/** Only a tool's result can be flagged as an error. */
function refuse(thrown: unknown): never {
  const { code, message } = asRookeryError(thrown);
  const kind = EXIT_CODES[code] === 1 ? ProtocolErrorCode.InternalError : ProtocolErrorCode.InvalidParams;
  throw new ProtocolError(kind, `${code}: ${message}`);
}
