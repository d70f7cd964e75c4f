import type { Type } from "typescript/sync";
import * as z from "zod/mini";
import { placeSchema } from "../../src/adapters/api/place.js";
import { described, type Schema } from "./schema.js";
import type { Sources } from "./sources.js";

/** The limits come from the schema that the server checks with, and the descriptions from its comments. */
export function placeComponent(sources: Sources): Schema {
  function annotated({ $schema, readOnly, ...schema }: Schema, type: Type): Schema {
    // Zod's `readOnly` is dropped: to OpenAPI it means that a request must not hold the field.
    if (schema.items)
      return { ...schema, items: annotated(schema.items as Schema, type.getNumberIndexType()!) };
    if (!schema.properties) return schema;
    const properties = Object.entries(schema.properties).map(([name, property]: [string, Schema]) => [
      name,
      described(annotated(property, sources.within(type, name)), sources.commentOn(type.getProperty(name)!)),
    ]);
    return { ...schema, properties: Object.fromEntries(properties) };
  }
  return {
    description:
      "What a call tells of the caller's machine, which a server cannot see. All of it is optional, none of it gives a right, and unknown fields are ignored.",
    ...annotated(
      z.toJSONSchema(placeSchema, { io: "input" }),
      sources.exported("src/adapters/api/place.ts", "Place"),
    ),
  };
}
