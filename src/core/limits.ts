const KIB = 1024;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const WEEK_MS = 7 * DAY_MS;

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
  /** Of a persona's script, or another file of a person's in the home, for a backup or an export. */
  homeFileBytes: 256 * KIB * KIB,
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
  inbox: { usual: 20, most: 50 },
  scan: { usual: 20, most: 100 },
  render: { usual: 1000, most: 100_000, bytes: 64 * KIB * KIB },
  /** Explicit ones, of one memory. */
  links: 32,
  waitSeconds: 600,
  leaseMs: { usual: 30 * MINUTE_MS, most: WEEK_MS },
  reservationMs: { usual: 60 * MINUTE_MS, most: WEEK_MS },
  /** Of one project at one time, of what the braces in one path stand for, and of one comparison. */
  reservations: { paths: 2000, alternatives: 64, steps: 20_000_000 },
  /** Of todos under todos. */
  todoDepth: 32,
  aliases: 20,
  evidence: { length: 500, words: 8 },
  /** Of each list in an agent's views, and of a text in one. */
  views: { entries: 30, textLength: 4000 },
  briefTokens: { usual: 1500, most: 100_000 },
  /** Of one project's memory. `depth` counts the file, so three allows two levels of folders. */
  pages: { count: 200, bytes: KIB * KIB, totalBytes: 8 * KIB * KIB, depth: 3, firstDecisions: 200 },
  /** `count` is of one folder. A resource is a script or a reference. */
  personas: { count: 500, bytes: 64 * KIB, resources: 50, resourceBytes: 8 * KIB * KIB },
  council: { fewest: 2, most: 5, remarks: 100, remarkBytes: 4 * KIB },
  hook: { inputBytes: 16 * KIB * KIB, outputCharacters: 8000 },
  /** A segment is closed at `bytes`, or holds one larger event. */
  segment: { bytes: 256 * KIB, mostBytes: 32 * KIB * KIB, problems: 10 },
  /** Of one file in a shared keep. */
  scannedBytes: 32 * KIB * KIB,
  /** For an endpoint to answer. */
  embedWaitMs: { query: 5000, batch: 2 * MINUTE_MS },
  /** Of a server. `rate` and `waits` are for one token in one process. */
  request: {
    bytes: 16 * KIB * KIB,
    depth: 32,
    timeoutMs: MINUTE_MS,
    rate: 100,
    windowSeconds: 10,
    waits: 64,
  },
  /** `count` is of one member, and leaves out those that agents get by exchange. */
  tokens: {
    count: 100,
    usualMs: 90 * DAY_MS,
    mostMs: 366 * DAY_MS,
    invitationMs: WEEK_MS,
    exchangedMs: 15 * MINUTE_MS,
  },
  members: 1000,
  /** How long a staged move, a receipt for a token or a member, and the notes of a failed call wait for a repeat. */
  repeatMs: DAY_MS,
  /** A batch is closed at `events` or `bytes`, or holds one larger event. `aheadMs` is of the server's clock. */
  move: { batches: 500, events: 1000, bytes: KIB * KIB, eventBytes: 4 * KIB * KIB, aheadMs: DAY_MS },
  /** `wholeBytes` is of what is read at once. An archive may unpack to `growth` times its size, or to `wholeBytes`. */
  import: {
    files: 500_000,
    depth: 32,
    lineBytes: 32 * KIB * KIB,
    wholeBytes: 64 * KIB * KIB,
    unpackedBytes: 64 * KIB * KIB * KIB,
    growth: 200,
  },
  syncWaitMs: 5 * MINUTE_MS,
  busyWaitMs: 15_000,
} as const;

export function describeBytes(bytes: number): string {
  if (bytes < KIB) return `${bytes} bytes`;
  return bytes >= KIB * KIB ? `${bytes / KIB / KIB} MiB` : `${bytes / KIB} KiB`;
}
