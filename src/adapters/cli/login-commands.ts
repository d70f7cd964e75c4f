import type { Command } from "../../engine/command.js";

/** Credentials in the keychain. */
export const LOGIN_COMMANDS: Readonly<Record<string, Command>> = {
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
};
