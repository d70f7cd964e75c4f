import { pathOf } from "../../src/adapters/api/protocol.js";
import { LIMITS } from "../../src/core/limits.js";
import { VERSION } from "../../src/core/version.js";
import { layOut } from "./layout.js";
import { operationPaths } from "./operations.js";
import { OVERVIEW, OWN_SCHEMAS, PROTOCOL_COMPONENTS, protocolSchemas } from "./protocol.js";
import { MCP_PATH, OPEN_PATHS, streamOperation } from "./routes.js";
import { Sources } from "./sources.js";
import { TypeSchemas } from "./type-schemas.js";

/** The text of `docs/openapi.json`. */
export async function openApiFile(): Promise<string> {
  const sources = new Sources();
  try {
    return `${layOut(await documentOf(sources))}\n`;
  } finally {
    sources.close();
  }
}

async function documentOf(sources: Sources): Promise<object> {
  const types = new TypeSchemas(sources, OWN_SCHEMAS);
  const own = protocolSchemas(sources, types);
  const operations = await operationPaths(sources, types);
  const changes = pathOf("{workspace}", "changes");
  const stream = streamOperation(
    types.of(sources.exported("src/features/records/feeds.ts", "ChangeSummary")),
  );
  const named = Object.entries(types.components).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return {
    openapi: "3.1.0",
    info: {
      title: "Rookery",
      summary: "A team's memory for AI agents. Generated from the code by `npm run docs`.",
      description: OVERVIEW,
      version: VERSION,
      license: { name: "MIT", identifier: "MIT" },
      "x-limits": LIMITS.request,
    },
    paths: { ...operations, [changes]: { ...operations[changes], get: stream }, ...MCP_PATH, ...OPEN_PATHS },
    components: { ...PROTOCOL_COMPONENTS, schemas: { ...own, ...Object.fromEntries(named) } },
  };
}
