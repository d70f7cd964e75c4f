/** A copy without the fields that are `undefined`, so that results equal their own JSON. */
export function defined<Fields extends object>(fields: Fields): Fields {
  const copy: Partial<Fields> = {};
  for (const name in fields) if (fields[name] !== undefined) copy[name] = fields[name];
  return copy as Fields;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** For plain data built in the same order. */
export function sameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Every string in a value, however deep. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A copy of plain data, with every string changed. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as Value;
  if (!isPlainObject(value) || value instanceof Date) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, one]) => [name, mapTexts(one, change)]),
  ) as Value;
}

/** The first of these dotted paths that leads to some text. */
export function textAt(value: unknown, paths: readonly string[]): string | undefined {
  return paths
    .map((path) => at(value, path))
    .find((found): found is string => typeof found === "string" && found !== "");
}

export function at(value: unknown, path: string): unknown {
  const step = (from: unknown, key: string): unknown =>
    isPlainObject(from) || Array.isArray(from) ? (from as Record<string, unknown>)[key] : undefined;
  return path.split(".").reduce(step, value);
}
