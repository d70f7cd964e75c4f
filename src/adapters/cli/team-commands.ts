import type { Paint } from "../../engine/paint.js";
import type { TeamOperationName, TeamResultOf } from "../../features/team/table.js";
import { showInvited, showMembers, showRevoked, showTokens } from "../../features/team/text.js";
import type { Command } from "../../engine/command.js";

const backend = (): Promise<typeof import("./backend.js")> => import("./backend.js");

/** Running a server, and working with one. */
export const TEAM_COMMANDS: Readonly<Record<string, Command>> = {
  serve: {
    examples: [
      "serve",
      "serve --database-url postgres://rookery@db.example.com/rookery --public-url https://memory.example.com",
    ],
    load: async () => (await import(/* seldom */ "./serve.js")).serveCommand,
  },
  "backend use": {
    positionals: ["kind"],
    examples: ["backend use remote --url https://memory.example.com --workspace acme", "backend use local"],
    load: async () => (await backend()).useCommand,
  },
  "backend status": { examples: ["backend status"], load: async () => (await backend()).statusCommand },
  "backend allow": {
    positionals: ["codes"],
    examples: ["backend allow 3f9a1c07"],
    load: async () => (await backend()).allowCommand,
  },
  "backend move-in": {
    examples: [
      "backend move-in --url https://memory.example.com --workspace acme --project shop --global --dry-run",
      "backend move-in --url https://memory.example.com --workspace acme --all-projects --without 4HB6RNP0QZ",
    ],
    load: async () => (await import(/* seldom */ "./move.js")).moveInCommand,
  },
  "backend move-out": {
    positionals: ["folder"],
    examples: ["backend move-out ~/acme-memory"],
    load: async () => (await import(/* seldom */ "./move.js")).moveOutCommand,
  },
  whoami: { examples: ["whoami", "whoami --as codex"], load: async () => (await backend()).whoamiCommand },
  "token create": {
    examples: [
      "token create --workspace acme --member ann",
      "token create --agent ci --scope read --expires 30d",
    ],
    load: async () => (await import(/* seldom */ "./token.js")).createTokenCommand,
  },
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
      const { summary, fields } = await (await import("../../features/team/table.js")).loadTeamOperation(
        name,
      );
      return {
        summary,
        fields,
        async run(invocation) {
          if (act !== undefined) await invocation.confirmHuman(act);
          await invocation.terminal.result(
            await (await backend()).teamOf(invocation)(name, invocation.input),
            show,
          );
          return undefined;
        },
      };
    },
  };
}
