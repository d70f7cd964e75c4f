import * as z from "zod/mini";
import { type Field, integer } from "../../engine/fields.js";

export function portField(description: string): Field<number, number> {
  return {
    ...integer(description),
    schema: () => z.int().check(z.gte(0), z.lte(65_535)),
    expected: "a port from 0 to 65535",
  };
}
