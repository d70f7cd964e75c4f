/** A short, stable digest of any JSON value. */
export function digest(value: unknown): string {
  // Loaded on first use: it costs a tenth of a recall's start-up, and reads never need it.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 20);
}
