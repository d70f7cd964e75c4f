import { defined } from "../../core/objects.js";

/** The fields in which work names other records. */
export interface Links {
  readonly blockedBy?: readonly string[];
  readonly memories?: readonly string[];
  readonly parent?: string;
  readonly replyTo?: string;
  readonly thread?: string;
  readonly decision?: string;
}

/** A copy that names only the records that a reader may see. */
export async function withVisibleLinks<Linking extends Links>(
  fields: Linking,
  visible: (id: string) => Promise<boolean>,
): Promise<Linking> {
  const kept: Record<string, unknown> = {};
  for (const name of ["blockedBy", "memories", "parent", "replyTo", "thread", "decision"] as const) {
    const link = fields[name];
    const ids = [];
    for (const id of [link ?? []].flat()) if (await visible(id)) ids.push(id);
    kept[name] = typeof link === "string" || ids.length === 0 ? ids[0] : ids;
  }
  return defined({ ...fields, ...kept });
}
