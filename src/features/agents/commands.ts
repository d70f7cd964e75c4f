import { oneLine } from "../../core/text.js";
import { type CommandGroup, over } from "../../engine/command.js";
import { showAgentDetails, showAgents, showTally } from "../roster/text.js";
import { showProfile } from "./profile/text.js";

const showStatus = ({ id, status }: { id: string; status: string }): string =>
  `The agent ${id} is ${status}.`;

export const COMMANDS: CommandGroup = {
  name: "agents",
  summary: "Agents and your profile",
  commands: {
    "kudos tally": over("kudos.tally", {
      positionals: ["agent"],
      show: showTally,
      examples: ["kudos tally"],
    }),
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
  },
};
