import { oneLine, plural } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import type { Wiring } from "../../harnesses/setup/status.js";

/** Current memories and unfinished todos, as far as the caller may read them. */
export interface HomeCounts {
  readonly memories: number;
  readonly todos: number;
}

export interface Summary {
  readonly home: string;
  readonly server?: { readonly url: string; readonly workspace: string };
  /** In all projects. Absent if the store cannot be read, and `problem` then says why. */
  readonly holds?: HomeCounts;
  readonly problem?: string;
  readonly project?: {
    readonly name: string;
    /** With the global records, since reads in a project cover those too. */
    readonly holds?: HomeCounts;
    readonly hasPages: boolean;
    readonly waitsForTrust: boolean;
  };
  readonly harnesses: readonly Wiring[];
  readonly next: string;
}

/** The first thing that is missing, in the order in which a new user meets them. */
export function nextStep({ holds, project, harnesses }: Omit<Summary, "next">): string {
  if (harnesses.length > 0 && harnesses.every(({ state }) => state !== "wired"))
    return "Run `rookery setup` to connect your agents. It asks before it changes anything.";
  if (project?.waitsForTrust)
    return "Read the pages and personas that came with this checkout, then run `rookery project trust`.";
  if (holds?.memories === 0)
    return 'Save something with `rookery remember "TEXT"`, or find what you have with `rookery import --discover`.';
  if (project && !project.hasPages)
    return "Run `rookery project on` to give this project pages on where its work stands.";
  return 'Run `rookery brief` to see where work left off, or ask with `rookery recall "QUESTION"`.';
}

export function showSummary(summary: Summary, paint: Paint): string {
  const { home, server, holds, problem, project, harnesses, next } = summary;
  const row = (label: string, text: string): string => `${paint("bold", label.padEnd(11))}${oneLine(text)}`;
  const place = server ? `${server.url}, workspace ${server.workspace}` : home;
  const wired = harnesses.map(({ harness, state }) => `${harness} (${state})`).join(", ");
  return lines(
    row(server ? "Server" : "Home", holds ? `${place}: ${showHoldings(holds)}` : place),
    problem !== undefined && row("Problem", problem),
    row("Project", project ? showProject(project) : "None here. What you save is for all projects"),
    row("Harnesses", wired || "None found. Install one and start it once, then run `rookery setup`"),
    row("Next", next),
    paint("dim", "\n`rookery --help` shows the commands."),
  );
}

function showProject({ name, holds, hasPages, waitsForTrust }: NonNullable<Summary["project"]>): string {
  const counts = holds && holds.memories + holds.todos > 0 && `${showHoldings(holds)} (with the global ones)`;
  const pages = waitsForTrust ? "files that wait for your trust" : hasPages ? "has pages" : "no pages";
  return `${name}: ${[counts, pages].filter(Boolean).join(", ")}`;
}

function showHoldings({ memories, todos }: HomeCounts): string {
  const held = [
    memories > 0 && plural(memories, "memory", "memories"),
    todos > 0 && plural(todos, "unfinished todo"),
  ];
  return held.filter(Boolean).join(" and ") || "no memories yet";
}
