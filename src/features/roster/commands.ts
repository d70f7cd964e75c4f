import { type CommandGroup, over } from "../../engine/command.js";
import { showAgentDetails, showAgents, showTally } from "./text.js";

const showStatus = ({ id, status }: { id: string; status: string }): string =>
  `The agent ${id} is ${status}.`;

export const COMMANDS: CommandGroup = {
  name: "agents",
  commands: {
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
    "kudos tally": over("kudos.tally", {
      positionals: ["agent"],
      show: showTally,
      examples: ["kudos tally"],
    }),
  },
};
