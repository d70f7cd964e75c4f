const KIB = 1024;

/** Every limit on input and output. `docs/limits.md` explains them. */
export const LIMITS = {
  textBytes: 256 * KIB,
  /** Rationale, goal, outcome and the like. */
  detailBytes: 16 * KIB,
  /** Titles, keys, tags, names and paths. */
  labelBytes: KIB,
  pathBytes: 4 * KIB,
  listItems: 100,
  profileEntries: 100,
  profileValueBytes: 4 * KIB,
  queryTerms: 1024,
  anchoredFileBytes: 1024 * KIB * KIB,
  /** What has to be parsed whole: a JSON array, or one line of JSON Lines. */
  jsonBytes: 256 * KIB * KIB,
  pageBytes: 24 * KIB,
  summaryLength: 200,
  passageLength: 1000,
  recall: { usual: 10, most: 100 },
  list: { usual: 10, most: 50 },
  changes: { usual: 20, most: 100 },
  history: { usual: 20, most: 50 },
  briefTokens: { usual: 1500, most: 100_000 },
  /** Of one project's memory. `depth` counts the file, so three allows two levels of folders. */
  pages: { count: 200, bytes: KIB * KIB, totalBytes: 8 * KIB * KIB, depth: 3, firstDecisions: 200 },
  hook: { inputBytes: 16 * KIB * KIB, outputCharacters: 8000 },
  busyWaitMs: 15_000,
} as const;

export function describeBytes(bytes: number): string {
  return bytes >= KIB * KIB ? `${bytes / KIB / KIB} MiB` : `${bytes / KIB} KiB`;
}
