import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compare } from "../../src/search/compare.js";
import { statementOf } from "../../src/search/statement.js";

const relation = (a, b) => compare(statementOf(a), statementOf(b));

const CASES = {
  duplicate: [
    ["Run the tests before pushing.", "run tests before pushing"],
    ["We deploy on Fridays", "On Fridays we deploy"],
    ["Always run the linter before a commit", "Run the linter before a commit"],
    ["Never force-push to main", "Don't force-push to main"],
    ["CI needs Redis and Postgres", "CI needs Postgres and Redis"],
    ["The user prefers tabs over spaces", "User prefers tabs over spaces everywhere"],
    ["Export at most 1,000 rows", "Export at most 1000 rows"],
    ["Retry three times", "Retry 3 times"],
    ["发布前，先运行检查。", "发布前先运行检查！"],
  ],
  conflict: [
    ["Run migrations on deploy", "Never run migrations on deploy"],
    ["The cache is enabled in production", "The cache isn't enabled in production"],
    ["Staging listens on 6432", "Staging listens on 5433"],
    ["The timeout is 30 seconds", "The timeout is now 45 seconds"],
    ["Three replicas run in production", "Five replicas run in production"],
    ["The staging database listens on port 6432", "The staging database runs on port 5433"],
    ["The offset is 5", "The offset is -5"],
    ["We pin Node v20.1", "We pin Node v20.10"],
    ["We use Postgres for the job queue", "We use Redis for the job queue"],
    ["We use npm", "We use pnpm"],
    ["The default branch is master", "The default branch is main"],
    ["Standup happens on Tuesday at noon", "Standup happens on Friday at noon"],
    ["Debug logging is on", "Debug logging is off"],
    ["Run the linter before a commit", "Run the linter after a commit"],
    ["Prefer tabs over spaces", "Prefer spaces over tabs"],
    ["The engine is written in C++", "The engine is written in C#"],
    ["Postgres is our primary database", "MySQL is our primary database"],
    ["Use npm", "Use pnpm"],
    ["Kim owns the billing service", "Lee owns the billing service now"],
    ["We use Redis for sessions", "We stopped using Redis for sessions"],
    ["We use Redis for sessions", "We no longer use Redis for sessions because it lost data"],
    ["The test runner is Jest", "We switched the test runner from Jest to Vitest"],
    ["The test runner is Jest", "The test runner is now Vitest because Jest was slow with ESM"],
    ["The timeout is 30 seconds", "The timeout is 60 seconds since the March incident"],
    ["The timeout is 30s", "The timeout is 30ms"],
    ["Staging listens on 5432", "Staging moved behind PgBouncer and now listens on 6432"],
    ["Use the cache, not the database", "Use the database, not the cache"],
    ["Service A calls service B", "Service B calls service A"],
    ["Use plan A for the rollout", "Use plan B for the rollout"],
    ["check x == null", "check x != null"],
    ["Deploys need approval from Kim and Lee", "Deploys need approval from Kim or Lee"],
    ["The client retries failed uploads", "The client rarely retries failed uploads"],
    ["It is safe to restart the worker", "It is unsafe to restart the worker"],
    ["A reviewer must approve it", "A reviewer may approve it"],
    ["数据库的端口是5432", "数据库的端口是6432"],
    ["周五可以发布新版本", "周五不可以发布新版本"],
    ["Запускать миграции при деплое", "Не запускать миграции при деплое"],
  ],
  related: [
    ["Web uses port 3000", "Admin uses port 3001"],
    ["The web server uses port 3000 in development", "The admin server uses port 3001 in development"],
    ["The port for staging is 5432", "The port for production is 6432"],
    ["Web uses port 3000", "Admin now uses port 3001"],
    ["The login bug is fixed", "The login bug will be fixed"],
    ["Orders live in Postgres 16", "Orders live in PostgreSQL 16"],
    ["The timeout is 30s", "The timeout is 30 seconds"],
    ["The payments service is written in Go", "The payments service is owned by Kim"],
    ["Server 1 has 4 cores", "Server 2 has 8 cores"],
    ["Kim is a backend engineer", "Lee is a backend engineer"],
    ["The billing service uses Postgres", "The search service uses Postgres"],
    ["Staging listens on 6432", "Staging listens on 6432 behind the proxy, with TLS and client certificates"],
  ],
};

test.each(Object.entries(CASES).flatMap(([expected, pairs]) => pairs.map(([a, b]) => [a, b, expected])))(
  "%s / %s: %s",
  (a, b, expected) => {
    expect([relation(a, b), relation(b, a)]).toEqual([expected, expected]);
  },
);

test("statements with little in common have no relation", () => {
  expect(relation("The build uses esbuild for speed", "Kim uses a standing desk at home")).toBeUndefined();
});

const sentence = fc.array(
  fc.constantFrom(..."web cache port uses is on of the redis queue daily 1 2".split(" ")),
  { minLength: 1, maxLength: 30, size: "max" },
);

test("the relation does not depend on which came first", () => {
  const short = sentence.map((words) => words.slice(0, 6).join(" "));
  fc.assert(
    fc.property(short, short, (a, b) => {
      expect(relation(a, b)).toBe(relation(b, a));
    }),
    { numRuns: 3000 },
  );
});

test("another number or a negation is never a duplicate, however long the rest", () => {
  fc.assert(
    fc.property(sentence, sentence, (before, after) => {
      const around = (word) => ["service", ...before, word, ...after].join(" ");
      expect(relation(around("30"), around("30"))).toBe("duplicate");
      expect(relation(around("30"), around("45"))).not.toBe("duplicate");
      expect(relation(around(""), around("never"))).toBe("conflict");
    }),
  );
});
