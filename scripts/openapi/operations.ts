import type { Type } from "typescript/sync";
import { HEADERS, pathOf } from "../../src/adapters/api/protocol.js";
import { timeLimitMs } from "../../src/adapters/api/served.js";
import { loadOperation, operationNames } from "../../src/app.js";
import { LIMITS } from "../../src/core/limits.js";
import type { Operation } from "../../src/engine/operation.js";
import { ENTRY_FIELDS } from "../../src/features/memory/remember-many.js";
import type { TokenScope } from "../../src/features/team/access.js";
import { isTeamOperation, loadTeamOperation, TEAM_OPERATIONS } from "../../src/features/team/table.js";
import { inputSchema } from "./input-schemas.js";
import { ANSWER_HEADERS, parameters, REFUSAL } from "./protocol.js";
import { json, object, ref, type Schema } from "./schema.js";
import type { Sources } from "./sources.js";
import type { TypeSchemas } from "./type-schemas.js";

interface Served extends Pick<Operation, "summary" | "fields" | "readOnly"> {
  readonly name: string;
  readonly scope: TokenScope;
  /** The type of its table. */
  readonly table: Type;
  readonly isTeams: boolean;
}

const AS: Schema = { type: "string", description: "Read as this agent of yours, and change nothing" };

/** One path for each operation that a server has, in the order of the tables. */
export async function operationPaths(sources: Sources, types: TypeSchemas): Promise<Record<string, object>> {
  const paths: Record<string, object> = {};
  for (const { name, summary, fields, readOnly, scope, table, isTeams } of await served(sources)) {
    const definition = sources.resultOf(sources.within(table, name));
    const listOf = (field: string): Schema =>
      name === "rememberMany"
        ? { type: "array", items: inputSchema(ENTRY_FIELDS, listOf) }
        : types.of(sources.within(definition, "fields", field, "given"));
    const input = inputSchema(fields, listOf);
    const result = types.of(sources.resultOf(sources.within(definition, "run")));
    const takesKey = "idempotencyKey" in fields;
    const limitMs = await timeLimitMs(name, {});
    paths[pathOf("{workspace}", name)] = {
      post: {
        operationId: name,
        summary,
        tags: [name.includes(".") ? name.split(".")[0] : "general"],
        security: [{ bearer: [scope] }],
        "x-read-only": readOnly,
        "x-timeout-ms": limitMs === LIMITS.request.timeoutMs ? undefined : limitMs,
        parameters: parameters(...(isTeams ? [] : [HEADERS.retry]), ...(takesKey ? [HEADERS.key] : [])),
        requestBody: {
          required: input.required ? true : undefined,
          content: json({
            ...object(
              { input, place: ref("Place"), ...(readOnly && !isTeams && { as: AS }) },
              input.required ? ["input"] : [],
            ),
            additionalProperties: false,
          }),
        },
        responses: {
          200: {
            description: "Done",
            headers: ANSWER_HEADERS,
            content: json({ allOf: [ref("Answer"), object({ result })] }),
          },
          default: REFUSAL,
        },
      },
    };
  }
  return paths;
}

async function served(sources: Sources): Promise<Served[]> {
  const all: Served[] = [];
  const common = sources.exported("src/app.ts", "AllOperations");
  for (const name of operationNames()) {
    const operation = await loadOperation(name);
    if (!operation.served) continue;
    all.push({
      ...operation,
      name,
      scope: operation.readOnly ? "read" : "write",
      table: common,
      isTeams: false,
    });
  }
  const teams = sources.exported("src/features/team/table.ts", "TEAM_OPERATIONS");
  for (const name of Object.keys(TEAM_OPERATIONS).filter(isTeamOperation))
    all.push({ ...(await loadTeamOperation(name)), name, table: teams, isTeams: true });
  return all;
}
