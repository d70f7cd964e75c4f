import * as z from "zod/mini";
import { propertyOf } from "../../src/adapters/mcp/definitions.js";
import { LIMITS } from "../../src/core/limits.js";
import type { Field, Fields } from "../../src/engine/fields.js";
import { object, type Schema } from "./schema.js";

/** `listOf` gives the schema of a list of objects, whose field does not say what they hold. */
export function inputSchema(fields: Fields, listOf: (field: string) => Schema): Schema {
  const properties = Object.entries(fields).map(([name, field]): [string, Schema] => [
    name,
    field.form === "objects" ? { ...listOf(name), description: field.description } : schemaOf(field),
  ]);
  const required = Object.keys(fields).filter((name) => fields[name]!.required);
  return { ...object(Object.fromEntries(properties), required), additionalProperties: false };
}

/** What a tool says of a field, with the limits that a tool leaves out. */
function schemaOf(field: Field): Schema {
  const { description, ...property } = propertyOf(field);
  return { ...property, ...limitsOf(field), description };
}

function limitsOf(field: Field): Schema {
  const schema = field.schema();
  const accepts = (value: unknown): boolean => schema.safeParse(value).success;
  const { minimum, maximum, maxItems } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  switch (field.form) {
    case "integer":
      return { minimum, maximum: maximum === Number.MAX_SAFE_INTEGER ? undefined : maximum };
    case "text":
    case "time":
      return {
        ...(accepts(1) && { type: ["string", "number"] }),
        maxLength: longest(accepts),
        pattern: accepts(" ") ? undefined : "\\S",
      };
    case "list":
    case "commas": {
      const limits = field.choices
        ? { enum: field.choices }
        : { maxLength: longest((item) => accepts([item])) };
      return { enum: undefined, items: { type: "string", ...limits }, maxItems };
    }
    default:
      return {};
  }
}

/** A limit in bytes is a function inside a field's schema, so it is found by trying. */
function longest(accepts: (text: string) => boolean): number | undefined {
  const fits = (length: number): boolean => accepts("a".repeat(length));
  if (!fits(1)) return undefined;
  let most = 1;
  while (fits(2 * most)) if ((most *= 2) >= LIMITS.request.bytes) return undefined;
  if (!fits(most + 1)) return most;
  for (let step = most / 2; step >= 1; step /= 2) if (fits(most + step)) most += step;
  return most;
}
