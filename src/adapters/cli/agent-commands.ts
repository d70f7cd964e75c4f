import { oneLine } from "../../core/text.js";
import { idOf } from "../../engine/text.js";
import { showAgentDetails, showAgents, showProfile } from "../../features/home/text.js";
import { showList, showOutcome } from "../../features/records/text.js";
import { type Command, over } from "../../engine/command.js";

const showStatus = ({ id, status }: { id: string; status: string }): string =>
  `The agent ${id} is ${status}.`;

/** Agents, their own notes, and their human's profile. */
export const AGENT_COMMANDS: Readonly<Record<string, Command>> = {
  "agent create": over("agent.create", {
    positionals: ["id"],
    show: ({ id }) => `Created agent ${id}. Act as it with --as ${id}.`,
    examples: ['agent create reviewer --description "Reviews pull requests" --alias rev'],
  }),
  "agent list": over("agent.list", { show: showAgents, examples: ["agent list"] }),
  "agent show": over("agent.show", {
    positionals: ["id"],
    show: showAgentDetails,
    examples: ["agent show reviewer"],
  }),
  "agent update": over("agent.update", {
    positionals: ["id"],
    show: ({ id }) => `Updated agent ${id}.`,
    examples: ['agent update reviewer --name "Code reviewer" --alias critic --remove-alias rev'],
  }),
  "agent archive": over("agent.archive", {
    positionals: ["id"],
    show: showStatus,
    examples: ["agent archive reviewer"],
  }),
  "agent restore": over("agent.restore", {
    positionals: ["id"],
    show: showStatus,
    examples: ["agent restore reviewer"],
  }),
  "note create": over("note.create", {
    show: showOutcome,
    examples: ['note create --title "Review habits" --body "Check the migrations first."'],
  }),
  "note list": over("note.list", { show: showList, examples: ["note list"] }),
  "note revise": over("note.revise", {
    positionals: ["id"],
    show: showOutcome,
    examples: ['note revise 7Q2M9XKD4T --body "Check the tests first." --expect-version 1'],
  }),
  "note archive": over("note.archive", {
    positionals: ["id"],
    show: ({ id, version }, paint) =>
      `The note ${idOf(id, paint)} is archived, at version ${version}. \`unforget\` brings it back.`,
    examples: ["note archive 7Q2M9XKD4T"],
  }),
  "profile show": over("profile.show", { show: showProfile, examples: ["profile show"] }),
  "profile set": over("profile.set", {
    positionals: ["key", "value"],
    show: ({ key }) => `Set ${oneLine(key)}.`,
    examples: ['profile set role "platform engineer"', 'profile set focus "billing, search"'],
  }),
  "profile unset": over("profile.unset", {
    positionals: ["key"],
    show: ({ key }) => `Removed ${oneLine(key)}.`,
    examples: ["profile unset focus"],
  }),
  "profile purge": over("profile.purge", {
    positionals: ["key"],
    show: ({ key, unreachable }) =>
      [
        `Purged ${oneLine(key)}, with all its earlier values. The text may still be in:`,
        ...unreachable.map((place) => `- ${oneLine(place)}`),
      ].join("\n"),
    confirm: "A purge erases the present value too, and cannot be undone.",
    examples: ["profile purge address --yes"],
  }),
};
