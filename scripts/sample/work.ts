import type { Cast } from "./cast.js";

export async function addExperts({ you, claude, hoursAgo }: Cast) {
  hoursAgo(3);
  const persona = "data-steward";
  await you.personas.create({
    name: "Data Steward",
    emoji: "🗄️",
    description: "Guards the schema, and what is kept in it",
    triggers: ["schema", "retention", "data model"],
    context: "You look after a shop's Postgres database.",
    mission: "No change loses data, and each can be rolled back.",
    instructions: "1. Read the migration.\n2. Name what it locks.\n3. Ask for the way back.",
    guidelines: "Prefer several small steps to one large one.",
  });
  await claude.learn({
    title: "Expand, then contract",
    persona,
    triggers: ["renaming a column"],
    worked: "Add, backfill, then drop",
  });
  const { id: council } = await claude.convene("Should we shard the orders table?", {
    personas: [persona, "domain-researcher"],
  });
  const remarks = [
    { kind: "position", persona, text: "Not yet. The slow queries all lack one index." },
    {
      kind: "position",
      persona: "domain-researcher",
      text: "Shops of this size mostly partition by month first.",
    },
    { kind: "option", text: "Add the index", tradeOffs: "Quick, but good for a year only" },
    { kind: "option", text: "Partition by month", tradeOffs: "Lasts, but takes a quarter" },
  ] as const;
  for (const remark of remarks) await claude.councils.add(council, remark);
  return { council };
}

export async function addWork({ you, claude, codex, gemini, hoursAgo }: Cast, cents: string) {
  hoursAgo(2);
  const audit = await claude.todos.add({ title: "Find every place that adds up prices", pool: true });
  await gemini.todos.done(audit.id, { outcome: "Eleven places, listed in the pull request" });
  const { id: todo } = await claude.todos.add({
    title: "Migrate the prices table to cents",
    description: "Add `price_cents`, backfill it, and keep the old column until the cart has moved.",
    pool: true,
    priority: "high",
    memories: [cents],
  });
  await claude.todos.add({ title: "Show cents in the cart", pool: true, blockedBy: [todo] });
  await you.todos.add({
    title: "Renew the staging certificate",
    pool: true,
    priority: "urgent",
    due: "in 2 days",
  });
  await claude.todos.add({ title: "Review the rollback of migration 0042", to: "gemini" });
  await codex.todos.add({ title: "Choose how refunds show on invoices", to: "human" });

  hoursAgo(0.2);
  await codex.todos.claim(todo);
  await codex.reserve({ paths: ["src/db/**", "migrations/*.sql"], reason: "Migrating prices", for: "2h" });
  const { id: memo } = await codex.memos.send({
    to: "human",
    subject: "The backfill will take about 20 minutes",
    body: "It locks nothing. May I run it on **production** tonight?",
  });
  await claude.memos.send({ to: "codex", subject: "pool.ts", body: "Please raise the pool size to 20." });
  await codex.kudos.give({
    to: "gemini",
    title: "Caught the rounding in refunds",
    reason: "It would have lost money",
  });
  return { todo, memo };
}
