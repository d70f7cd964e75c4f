import { oneLine } from "../../core/text.js";
import { type CommandGroup, over } from "../../engine/command.js";
import { showProfile } from "./profile/text.js";

export const COMMANDS: CommandGroup = {
  name: "agents",
  summary: "Agents and your profile",
  commands: {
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
