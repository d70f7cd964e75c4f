import { loadOperation } from "../../app.js";
import { defined } from "../../core/objects.js";
import type { Field } from "../../engine/fields.js";
import type { Tool } from "../../engine/tool.js";
import { allTools } from "./tools.js";

export type PropertySchema = {
  readonly type: string;
  readonly description: string;
  readonly enum?: string[];
  readonly items?: { type: string };
};

export type ToolDefinition = {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: { type: "object"; properties: Record<string, PropertySchema>; required?: string[] };
  readonly annotations: { readOnlyHint?: true; destructiveHint?: boolean };
};

export async function toolDefinitions(): Promise<ToolDefinition[]> {
  return Promise.all((await allTools()).map(definitionOf));
}

async function definitionOf({
  name,
  description,
  operation,
  listed = [],
  switches,
}: Tool): Promise<ToolDefinition> {
  const { fields, readOnly } = await loadOperation(operation);
  const shown = [
    ...listed.map((field) => [field, fields[field]!] as const),
    ...Object.entries(switches ?? {}),
  ];
  const required = shown.filter(([, field]) => field.required).map(([field]) => field);
  return {
    name,
    description,
    inputSchema: defined({
      type: "object",
      properties: Object.fromEntries(shown.map(([key, field]) => [key, propertyOf(field)])),
      required: required.length > 0 ? required : undefined,
    }),
    // No tool destroys anything: the log keeps every version.
    annotations: readOnly ? { readOnlyHint: true } : { destructiveHint: false },
  };
}

/** Only what every harness passes on. Some drop limits and formats, so descriptions carry those. */
export function propertyOf({ form, description, choices }: Field): PropertySchema {
  if (form === "list" || form === "commas") return { type: "array", items: { type: "string" }, description };
  const type = form === "integer" ? "integer" : form === "flag" ? "boolean" : "string";
  return defined({ type, enum: choices && [...choices], description });
}
