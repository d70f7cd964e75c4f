/** A short, stable digest of any JSON value. */
export function digest(value: unknown): string {
  // Loaded on first use: it costs a tenth of a recall's start-up, and reads never need it.
  const { hash } = process.getBuiltinModule("node:crypto");
  return hash("sha256", JSON.stringify(value)).slice(0, 20);
}
