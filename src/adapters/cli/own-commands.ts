import type { CommandGroup } from "../../engine/command.js";

const backend = (): Promise<typeof import("./backend.js")> => import("./backend.js");

/** The commands that need a harness or another adapter, which no feature may import. */
export const OWN_COMMANDS: readonly CommandGroup[] = [
  {
    name: "install",
    summary: "Wire Rookery into your harnesses, open its viewer, and update it",
    commands: {
      setup: {
        positionals: ["value"],
        examples: ["setup", "setup claude codex --yes", "setup --status", "setup gemini --remove --yes"],
        load: async () => (await import("./setup.js")).setupCommand,
      },
      ui: {
        examples: ["ui", "ui --port 8080 --no-open"],
        load: async () => (await import(/* seldom */ "./ui.js")).uiCommand,
      },
      mcp: {
        examples: ["mcp --as claude"],
        load: async () => (await import("./serve-mcp.js")).serveMcpCommand,
      },
      completions: {
        positionals: ["shell"],
        examples: [
          "completions bash >> ~/.bashrc",
          "completions fish > ~/.config/fish/completions/rookery.fish",
        ],
        load: async () => (await import("./completions.js")).completionsCommand,
      },
      update: {
        examples: ["update --check", "update", "update --from ~/src/rookery --tag v0.2.0"],
        load: async () => (await import("./update.js")).updateCommand,
      },
      selfcheck: {
        examples: ["selfcheck"],
        load: async () => (await import("./selfcheck.js")).selfcheckCommand,
      },
      hook: {
        neverFails: true,
        examples: ["hook --harness claude < payload.json"],
        load: async () => (await import("./hook.js")).hookCommand,
      },
    },
  },
  {
    name: "personas",
    commands: {
      "persona export": {
        positionals: ["harnesses"],
        examples: ["persona export", "persona export claude --remove"],
        load: async () => (await import("./persona-export.js")).personaExportCommand,
      },
    },
  },
  {
    name: "home",
    commands: {
      doctor: {
        examples: ["doctor"],
        load: async () => (await import("./doctor.js")).doctorCommand(),
      },
    },
  },
  {
    name: "team",
    commands: {
      serve: {
        examples: [
          "serve",
          "serve --database-url postgres://rookery@db.example.com/rookery --public-url https://memory.example.com",
        ],
        load: async () => (await import(/* seldom */ "./serve.js")).serveCommand,
      },
      "backend use": {
        positionals: ["kind"],
        examples: [
          "backend use remote --url https://memory.example.com --workspace acme",
          "backend use local",
        ],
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
      whoami: {
        examples: ["whoami", "whoami --as codex"],
        load: async () => (await backend()).whoamiCommand,
      },
      "token create": {
        examples: [
          "token create --workspace acme --member ann",
          "token create --agent ci --scope read --expires 30d",
        ],
        load: async () => (await import(/* seldom */ "./token.js")).createTokenCommand,
      },
      login: {
        examples: [
          "login",
          "login --url https://memory.example.com --workspace acme --no-open --port 8765",
          "login --with-token",
        ],
        load: async () => (await import("./login.js")).loginCommand,
      },
      logout: {
        examples: ["logout", "logout --as ci"],
        load: async () => (await import("./login.js")).logoutCommand,
      },
    },
  },
];
