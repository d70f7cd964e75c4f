import type { Cast } from "./cast.js";

export async function addMemories({ you, claude, codex, gemini, hoursAgo }: Cast) {
  await you.profile.set("preferences", "short answers, TypeScript, no emoji");
  await gemini.remember({ text: "The old storefront still serves the sitemap from a cron job" });

  hoursAgo(30 * 24);
  await you.remember({
    text: "Never run migrations by hand: the deploy job does it",
    kind: "decision",
    pin: true,
  });
  await claude.remember({ text: "Staging Postgres listens on port 5432", key: "staging-db" });
  await claude.remember({ text: "Commit messages are plain imperative sentences", global: true });
  await codex.remember({ text: "The tax rate is one constant, at 19 percent", files: ["tax.ts"] });

  hoursAgo(9 * 24);
  const { id: cents } = await claude.remember({
    text: "Prices are whole cents everywhere, from the database to the cart",
    kind: "decision",
    rationale: "Floats lost a cent on about one order in 4,000.",
    constraints: ["Round once, at the line total", "Old orders keep their stored totals"],
    source: "The reconciliation report for March",
    confidence: "high",
    tags: ["prices", "database"],
  });
  await claude.remember({
    text: "Sessions expire after 30 minutes",
    source: "config/session.ts",
    confidence: "high",
  });
  const { id: pool } = await gemini.remember({
    text: "PgBouncer runs in transaction mode on staging, so prepared statements fail there",
    kind: "lesson",
    tags: ["database"],
  });
  const { id: reset } = await codex.remember({
    text: "The staging database is reset from a snapshot every Sunday night",
  });
  const { id: refunds } = await codex.remember({
    text: "Refunds are rounded in the customer's favour",
    kind: "decision",
  });

  hoursAgo(50);
  const { id: port } = await codex.remember({
    text: "Staging Postgres listens on port 6432, behind a proxy",
    key: "staging-db",
    source: "deploy/staging.yml, line 41",
    confidence: "medium",
    tags: ["database", "staging"],
  });
  const { id: direct } = await claude.remember({
    text: "Migrations need the direct database port: through the pool, their locks are lost",
    kind: "lesson",
  });
  await codex.remember({
    text: "Sessions expire after 60 minutes",
    source: "Seen on staging",
    confidence: "low",
  });
  await gemini.remember({
    text: "The payment provider retries a webhook for three days",
    confidence: "low",
    verify: "Read the provider's page on delivery",
  });
  await gemini.remember({ text: "Product images are resized on upload, to three widths" });
  await codex.remember({ text: "Product images are resized to three widths on upload" });

  hoursAgo(5);
  await you.revise(port, {
    text: "Staging Postgres listens on port 6432, behind PgBouncer",
    confidence: "high",
    expectVersion: 1,
  });
  await claude.link([port, pool, direct]);
  await claude.link([cents, refunds, direct]);
  await codex.reinforce([port, reset]);
  await claude.remember({
    text: "Stopped halfway through the checkout form; its validation is still missing",
    kind: "note",
  });
  return { port, cents };
}
