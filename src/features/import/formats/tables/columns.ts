import { normalized } from "../../../../core/text.js";

/** For each thing that a column can hold, its usual names. Of two in one table, the earlier here counts. */
const NAMES = {
  text: "text memory content body note fact statement message observation description summary notes comment",
  id: "id uuid memoryid",
  at: "at date time timestamp datetime createdat created createdon createdtime datecreated creationdate",
  author: "author agent agentid createdby by",
  visibility: "visibility",
  private: "private",
  status: "status",
  project: "project",
  kind: "kind",
  type: "type",
  key: "key",
  title: "title subject heading",
  tags: "tags tag labels keywords topics categories category",
  people: "people person speaker",
  constraints: "constraints",
  confidence: "confidence",
  rationale: "rationale",
  goal: "goal",
  outcome: "outcome",
  source: "source",
  verify: "verify",
  unknowns: "unknowns",
  thread: "thread threadid",
  persona: "persona",
  due: "due duedate",
} as const;

export type ColumnRole = keyof typeof NAMES;

/** A row's cells, in order, each with its column's name as that is written. */
export type Cells = readonly (readonly [column: string, value: unknown])[];

const ROLES = new Map(
  Object.entries(NAMES).flatMap(([role, names]) =>
    names.split(" ").map((name, rank) => [name, { role: role as ColumnRole, rank }] as const),
  ),
);

/** "Created At", `created_at` and `createdAt` are one name. */
function plain(column: string): string {
  return normalized(column, "NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");
}

export function roleOf(column: string, textColumn?: string): { role: ColumnRole; rank: number } | undefined {
  const name = plain(column);
  if (textColumn !== undefined && name === plain(textColumn)) return { role: "text", rank: 0 };
  const known = ROLES.get(name);
  return textColumn !== undefined && known?.role === "text" ? undefined : known;
}

export function isBlank(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return (
    value === undefined || value === null || (typeof value === "object" && Object.keys(value).length === 0)
  );
}

/** The filled cell that counts for each role. */
export function byRole(cells: Cells, textColumn?: string): Map<ColumnRole, Cells[number]> {
  const known = cells.flatMap((cell) => {
    const found = isBlank(cell[1]) ? undefined : roleOf(cell[0], textColumn);
    return found ? { ...found, cell } : [];
  });
  const chosen = new Map<ColumnRole, Cells[number]>();
  for (const { role, cell } of known.toSorted((a, b) => a.rank - b.rank))
    if (!chosen.has(role)) chosen.set(role, cell);
  return chosen;
}
