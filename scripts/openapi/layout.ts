const WIDTH = 200;

/** JSON with whatever fits on one line, which keeps a file small and its diffs readable. */
export function layOut(value: unknown, indent = ""): string {
  const flat = JSON.stringify(value);
  if (typeof value !== "object" || value === null || indent.length + flat.length <= WIDTH) return flat;
  const inner = `${indent} `;
  const parts = Array.isArray(value)
    ? value.map((item) => layOut(item, inner))
    : Object.entries(value).flatMap(([key, item]) =>
        item === undefined ? [] : [`${JSON.stringify(key)}:${layOut(item, inner)}`],
      );
  return `${flat[0]}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${flat.at(-1)}`;
}
