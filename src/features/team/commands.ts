import type { Command, CommandGroup } from "../../engine/command.js";
import type { Paint } from "../../engine/paint.js";
import { loadTeamOperation, type TeamOperationName, type TeamResultOf } from "./table.js";
import { showInvited, showMembers, showRevoked, showTokens } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "team",
  summary: "Run or use a team's server",
  commands: {
    "token list": overTeam("token.list", { show: showTokens, examples: ["token list"] }),
    "token revoke": overTeam("token.revoke", {
      act: "revoke a token",
      positionals: ["id"],
      show: showRevoked,
      examples: ["token revoke 01JF3ZQ8W2M5T7V9XKD4HB6RNP"],
    }),
    "member add": overTeam("member.add", {
      act: "add a member",
      positionals: ["name"],
      show: showInvited,
      examples: ["member add bob", "member add eve --role read-only --login eve@example.com"],
    }),
    "member list": overTeam("member.list", { show: showMembers, examples: ["member list"] }),
    "member set": overTeam("member.set", {
      act: "change a member's role",
      positionals: ["name"],
      show: ({ name, role }) => `${name} now has the role ${role}.`,
      examples: ["member set bob --role admin"],
    }),
    "member remove": overTeam("member.remove", {
      act: "remove a member",
      positionals: ["name"],
      show: ({ name }) => `${name} is no longer a member. What they wrote stays.`,
      examples: ["member remove bob"],
    }),
  },
};

/** A command that is one of a server's own operations and nothing more. */
function overTeam<Name extends TeamOperationName>(
  name: Name,
  {
    show,
    act,
    ...command
  }: Omit<Command, "load"> & {
    show: (result: TeamResultOf<Name>, paint: Paint) => string;
    /** What it grants or destroys. */
    act?: string;
  },
): Command {
  return {
    ...command,
    async load() {
      const { summary, fields } = await loadTeamOperation(name);
      return {
        summary,
        fields,
        async run(invocation) {
          if (act !== undefined) await invocation.confirmHuman(act);
          await invocation.terminal.result(
            (await invocation.callServer(name, invocation.input)) as TeamResultOf<Name>,
            show,
          );
          return undefined;
        },
      };
    },
  };
}
