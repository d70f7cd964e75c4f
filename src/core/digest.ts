/** A short, stable digest of any JSON value. */
export function digest(value: unknown): string {
  // Loaded on first use: it costs a tenth of a recall's start-up, and reads never need it.
  const { hash } = process.getBuiltinModule("node:crypto");
  return hash("sha256", JSON.stringify(value)).slice(0, 20);
}

/** FNV-1a: tells whether a text has changed, without the cost of loading `node:crypto`. */
export function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.codePointAt(0)!, 0x01000193);
  return (hash >>> 0).toString(36);
}
