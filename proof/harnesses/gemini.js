import { join } from "node:path";

export function gemini(machine, model) {
  const env = {
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: "mock",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
  };
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
  };
  return {
    configure: () => machine.write(join(machine.home, ".gemini/settings.json"), settings),
    async turn(prompt, steps) {
      const requests = model.play(steps);
      await machine.run("gemini", ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt], env);
      return requests;
    },
    mcp: (name, args) => [{ tool: `mcp_rookery_${name}`, args }],
    shell: (command) => ({ tool: "run_shell_command", args: { command } }),
    edit: (file_path, from, to) => [
      { tool: "read_file", args: { file_path } },
      { tool: "replace", args: { file_path, instruction: "Change it", old_string: from, new_string: to } },
    ],
  };
}
