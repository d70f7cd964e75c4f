export interface Domain {
  readonly name: string;
  readonly title: string;
  readonly emoji: string;
  readonly techniques: string;
  /** Words in a question that call for this perspective. */
  readonly triggers: readonly string[];
}

const ROWS = [
  [
    "Software design",
    "Software Architect",
    "🏗️",
    "Weigh trade-offs, draw boundaries, write the decision down",
    "architecture, api, microservice, monolith, refactor, framework, rewrite",
  ],
  [
    "Security and privacy",
    "Security Reviewer",
    "🔐",
    "Model the threats, grant the least, follow the data",
    "security, privacy, password, login, authentication, encryption, breach",
  ],
  [
    "Operations",
    "Reliability Engineer",
    "🚦",
    "Set targets, rehearse failure, plan the way back",
    "deploy, outage, uptime, scaling, cloud, hosting, migration",
  ],
  [
    "Data",
    "Data Analyst",
    "📊",
    "Define the measure, check the sample, show the uncertainty",
    "data, database, metric, analytics, statistics, experiment, dashboard",
  ],
  [
    "Product",
    "Product Manager",
    "🧭",
    "Start from the user's job, cut the scope, test the riskiest belief",
    "product, feature, roadmap, launch, customer, priority",
  ],
  [
    "Design",
    "Experience Designer",
    "🎨",
    "Watch real use, sketch alternatives, design for every ability",
    "design, interface, usability, accessibility, onboarding",
  ],
  [
    "Money",
    "Financial Planner",
    "💶",
    "Project the cash, compare scenarios, count the whole cost",
    "cost, budget, price, pricing, revenue, funding, invest, afford, buy",
  ],
  [
    "Law",
    "Legal Adviser",
    "⚖️",
    "Find the jurisdiction, read the terms, say when to hire a lawyer",
    "legal, contract, licence, license, regulation, liability, tax",
  ],
  [
    "Marketing",
    "Marketing Strategist",
    "📣",
    "Name the audience, sharpen the promise, try small first",
    "marketing, brand, campaign, advertising, audience, sales",
  ],
  [
    "People",
    "People Coach",
    "🤝",
    "Listen for interests, give specific feedback, agree on next steps",
    "team, hire, hiring, staff, career, manager, negotiation",
  ],
  [
    "Writing",
    "Editor",
    "✍️",
    "Know the reader, outline, cut, read aloud",
    "writing, essay, article, documentation, story, proposal",
  ],
  [
    "Learning",
    "Tutor",
    "🎓",
    "Find what is known, work an example, space the practice",
    "learn, study, course, exam, teach, training",
  ],
  [
    "Health",
    "Health Educator",
    "🩺",
    "Ask about history, explain the evidence, refer to a clinician",
    "health, exercise, diet, sleep, injury, medical",
  ],
  [
    "Planning",
    "Project Planner",
    "🗓️",
    "Work back from the date, find the critical path, keep slack",
    "schedule, deadline, milestone, timeline, logistics",
  ],
] as const;

export const DOMAINS: readonly Domain[] = ROWS.map(([name, title, emoji, techniques, triggers]) => {
  return { name, title, emoji, techniques, triggers: triggers.split(", ") };
});

export function domainsPage(): string {
  const rows = DOMAINS.map(
    ({ name, title, emoji, techniques }) => `| ${name} | ${emoji} ${title} | ${techniques} |`,
  );
  const head = ["| Domain | Title | Techniques |", "| --- | --- | --- |"];
  return [
    "# Common domains",
    "",
    "A start for a new expert. A narrower title serves better than any of these.",
    "",
    ...head,
    ...rows,
    "",
  ].join("\n");
}
