import { join } from "node:path";

export function claude(machine, model) {
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "mock",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const approvals = ["--allowedTools", "mcp__rookery", "Bash", "Read", "Edit", "Write"];

  async function turn(prompt, steps, flags = []) {
    const requests = model.play(steps);
    await machine.run("claude", ["-p", prompt, ...flags, ...approvals], env);
    return requests;
  }
  return {
    configure: () => machine.write(join(machine.home, ".claude/settings.json"), {}),
    turn,
    async compacted(prompt) {
      await turn(prompt, []);
      await turn("/compact", [], ["--continue"]);
      return (await turn(prompt, [], ["--continue"]))[0];
    },
    mcp: (name, args) => ({ tool: `mcp__rookery__${name}`, args }),
    shell: (command) => ({ tool: "Bash", args: { command } }),
    edit(file, from, to) {
      const file_path = join(machine.repository, file);
      return [
        { tool: "Read", args: { file_path } },
        { tool: "Edit", args: { file_path, old_string: from, new_string: to } },
      ];
    },
  };
}
