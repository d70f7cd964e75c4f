import { invalidField } from "../../core/errors.js";
import { oneLine } from "../../core/text.js";
import { PLAIN } from "../../engine/paint.js";
import type { Runner } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { CONDUCTOR } from "../../features/personas/rules/built-in.js";
import { showConvened, showSummoned } from "../../features/personas/text.js";

export interface Prompt {
  readonly name: string;
  readonly description: string;
  readonly arguments: { name: string; description: string; required: boolean }[];
  readonly text: (service: Runner, args: Record<string, string | undefined>) => Promise<string>;
}

export const PROMPTS: readonly Prompt[] = [
  {
    name: "catch-up",
    description: "Learn where the work stands and what waits for you",
    arguments: [{ name: "topic", description: "What you are about to work on", required: false }],
    async text(service, { topic }) {
      const { text } = await service.run("brief", { query: topic });
      return [
        "Catch up from the brief below. Read your unread memos, and accept or reject what is assigned to you. Then tell me in a few lines where the work stands and what you propose to do next.",
        text,
      ].join("\n\n");
    },
  },
  {
    name: "hand-off",
    description: "Hand the work of this conversation to another agent",
    arguments: [{ name: "to", description: "The agent that takes over", required: true }],
    async text(service, { to }) {
      if (!to?.trim()) throw invalidField("to", "is missing", "Name the agent that takes over.");
      const { id } = await service.run("agent.show", { id: to });
      return [
        `Hand the work of this conversation over to the agent ${oneLine(id)}.`,
        "1. Remember each decision, lesson and fact that it will need and that is not saved yet.",
        `2. Call todo with the action handoff, to set to ${oneLine(id)}, a title, the ids of those memories, and a description that says what is done, what is left, and what is unverified.`,
        "3. If the answer names memories that it may not read, ask me before you share them.",
        "4. Release your reservations, and release or finish the todos that you have claimed.",
      ].join("\n");
    },
  },
  {
    name: "summon",
    description: "Bring in an expert persona, with what it has learned",
    arguments: [
      { name: "who", description: "A persona's name or a need: the conductor unless given", required: false },
      { name: "task", description: "What it is to work on", required: false },
    ],
    async text(service, { who, task }) {
      const summoned = await service.run("summon", { phrase: who?.trim() || CONDUCTOR, query: task });
      return showSummoned(summoned, PLAIN) + (task?.trim() ? `\n\nMy task: ${task}` : "");
    },
  },
  {
    name: "convene",
    description: "Put a question to a council of personas",
    arguments: [
      { name: "question", description: "What is to be decided", required: true },
      {
        name: "personas",
        description: "Their names, with commas: those that fit unless given",
        required: false,
      },
    ],
    text: async (service, { question, personas }) =>
      showConvened(await runUnchecked(service, "convene", { question, personas }), PLAIN),
  },
];
