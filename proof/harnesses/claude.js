import { join } from "node:path";

export function claude(machine, model) {
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "mock",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const approvals = ["--allowedTools", "mcp__rookery", "Bash", "Read", "Edit", "Write"];

  async function turn(prompt, steps) {
    const requests = model.play(steps);
    await machine.run("claude", ["-p", prompt, ...approvals], env);
    return requests;
  }
  return {
    configure: () => machine.write(join(machine.home, ".claude/settings.json"), {}),
    turn,
    compactingTurn: (prompt, step) => turn(prompt, [{ ...step, tokens: 995_000 }]),
    mcp: (name, args) => [{ tool: `mcp__rookery__${name}`, args }],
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
