/** Runs once for all tests. What it gives back runs at their end, where the notice is seen. */
export function setup() {
  if (process.env.TEST_DATABASE_URL && process.env.TEST_POSTGRES_BIN) return undefined;
  return () =>
    console.warn(
      "The tests that need PostgreSQL were skipped. To run them too: node scripts/postgres.js npm test",
    );
}
