/** A JSON Schema, in the dialect of 2020-12. */
export type Schema = Record<string, unknown>;

export function ref(name: string, section = "schemas"): Schema {
  return { $ref: `#/components/${section}/${name}` };
}

/** Open to more properties, since a result may gain some. */
export function object(properties: Record<string, Schema>, required = Object.keys(properties)): Schema {
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

export function described(schema: Schema, description: string | undefined): Schema {
  return description ? { ...schema, description } : schema;
}

export function text(description: string): Schema {
  return { type: "string", description };
}

export function json(schema: Schema): object {
  return { "application/json": { schema } };
}
