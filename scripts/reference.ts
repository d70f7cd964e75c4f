import { allCommands } from "../src/adapters/cli/commands.js";
import { helpFor, helpOn } from "../src/adapters/cli/help.js";
import { toolDefinitions } from "../src/adapters/mcp/definitions.js";
import { PROMPTS } from "../src/adapters/mcp/prompts.js";
import { RESOURCE_TEMPLATES, RESOURCES } from "../src/adapters/mcp/resources.js";
import { allTools, INSTRUCTIONS } from "../src/adapters/mcp/tools.js";
import { loadOperation } from "../src/app.js";
import { EXIT_CODES } from "../src/core/errors.js";
import { openApiFile } from "./openapi/document.js";

const NOTICE = "<!-- Generated from the code by `npm run docs`. Do not edit. -->";

const EXIT_MEANINGS = [
  "Done, also for an empty recall",
  "Internal, storage or network failure",
  "Bad input",
  "Not found, or no single match",
  "Conflict",
  "Forbidden",
  "`doctor` found a fault, or a gate stopped something from leaving",
];

/** The generated pages of the manual, by path. */
export async function referencePages(): Promise<Record<string, string>> {
  return {
    "docs/cli.md": await cliPage(),
    "docs/mcp.md": await mcpPage(),
    "docs/openapi.json": await openApiFile(),
  };
}

async function cliPage(): Promise<string> {
  const exits = EXIT_MEANINGS.map((meaning, status) => {
    const codes = Object.entries(EXIT_CODES).flatMap(([code, exit]) =>
      exit === status ? [`\`${code}\``] : [],
    );
    return `| ${status} | ${meaning} | ${codes.join(", ")} |`;
  });
  const commands = [];
  for (const [name, command] of Object.entries(await allCommands()))
    commands.push(`## ${name}`, fenced(await helpFor(name, command)));
  return page(
    "# Command line",
    fenced((await helpOn(undefined, true))!),
    "`rookery --help` shows the commands to start with, and `rookery help GROUP` one of the groups above.",
    "With no command, `rookery` shows what the home and the project hold, which harnesses are wired, and a next step. It creates no home, and only reads the harnesses' settings: `setup --status` tries them. It does not see Claude Code's plugin. If the store is damaged, or a server does not answer in three seconds, it says so and still exits with 0. With `--json` it gives `home`, `server`, `holds`, `problem`, `project`, `harnesses` and `next`.",
    'With `--json`, standard output is one JSON value: what the [library](library.md) returns, or `{"error":{"code","message"}}`. The exception is `export`, which follows `--format`. Progress goes to standard error. A terminal gets colour unless `NO_COLOR` is set. `--no-NAME` turns a switch off, as in `revise --no-pin`.',
    ["| Exit | Meaning | Error codes |", "| --- | --- | --- |", ...exits].join("\n"),
    ...commands,
  );
}

async function mcpPage(): Promise<string> {
  const definitions = await toolDefinitions();
  const declared = await allTools();
  const tools = [];
  for (const [index, { name, description, inputSchema, annotations }] of definitions.entries()) {
    const rows = Object.entries(inputSchema.properties).map(([field, property]) => {
      const type = property.enum?.join(", ") ?? (property.type === "array" ? "strings" : property.type);
      return `| \`${field}\`${inputSchema.required?.includes(field) ? " (required)" : ""} | ${type} | ${property.description} |`;
    });
    const { operation, actions } = declared[index]!;
    const { fields } = await loadOperation(operation);
    const unlisted = Object.keys(fields).filter((field) => !(field in inputSchema.properties));
    tools.push(
      `## ${name}`,
      description + (annotations.readOnlyHint ? " Read-only." : ""),
      ["| Field | Type | Meaning |", "| --- | --- | --- |", ...rows].join("\n"),
    );
    if (actions) {
      const links = Object.entries(actions).map(
        ([action, chosen]) => `[\`${action}\`](cli.md#${chosen.operation.replace(".", "-")})`,
      );
      tools.push(
        `Each choice also accepts the other fields of its command, in camel case: ${links.join(", ")}.`,
      );
    } else if (unlisted.length > 0)
      tools.push(`Also accepted: ${unlisted.map((field) => `\`${field}\``).join(", ")}.`);
  }
  return page(
    "# MCP server",
    "`rookery mcp --as AGENT` serves MCP on standard input and output, to clients of the `initialize` handshake and of revision 2026-07-28 alike. It registers the agent if it is new, acts as that agent alone, and takes the project from [the workspace that the client names](setup.md), or else its working directory. It exits when its input closes or its parent dies.",
    fenced(
      JSON.stringify(
        { mcpServers: { rookery: { command: "rookery", args: ["mcp", "--as", "claude"] } } },
        null,
        2,
      ),
      "json",
    ),
    `There are ${definitions.length} tools, whose definitions take ${Math.ceil(JSON.stringify(definitions).length / 4)} tokens (characters of JSON, divided by four). Results are text. A failure is a result with \`isError\`, its code and the next step. Numbers, switches and lists may arrive as strings, and \`null\` means absent. To save tokens a tool lists only its common fields; the [command line](cli.md) describes the others.`,
    "The server's instructions to the model:",
    fenced(INSTRUCTIONS),
    ...tools,
    "## Resources and prompts",
    [
      ...[...RESOURCES, ...RESOURCE_TEMPLATES].map(
        (one) => `- \`${"uri" in one ? one.uri : one.uriTemplate}\`: ${one.description}.`,
      ),
      ...PROMPTS.map(
        (one) =>
          `- The prompt \`${one.name}\` (${one.arguments.map((argument) => `\`${argument.name}\``).join(", ")}): ${one.description}.`,
      ),
    ].join("\n"),
  );
}

function page(...parts: string[]): string {
  return `${[NOTICE, ...parts].join("\n\n")}\n`;
}

function fenced(text: string, language = "text"): string {
  return `\`\`\`${language}\n${text}\n\`\`\``;
}
