import { join } from "node:path";

export function codex(machine, model) {
  const config = `model = "mock"
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "${model.url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
`;
  // The vendor's flag for hooks that were vetted, in place of approving them in /hooks.
  const approvals = ["--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"];

  async function turn(prompt, steps, flags = []) {
    const requests = model.play(steps);
    await machine.run("codex", ["exec", ...approvals, ...flags, prompt], { MOCK_API_KEY: "mock" });
    return requests;
  }
  const shell = (cmd) => ({ tool: "exec_command", args: { cmd } });
  return {
    configure: () => machine.write(join(machine.home, ".codex/config.toml"), config),
    turn,
    async compacted(prompt) {
      const steps = [{ ...shell("true"), tokens: 60_000 }];
      return (await turn(prompt, steps, ["-c", "model_auto_compact_token_limit=50000"])).at(-1);
    },
    mcp: (name, args) => ({ namespace: "mcp__rookery", tool: name, args }),
    shell,
    edit: (file, from, to) => [
      {
        tool: "apply_patch",
        args: `*** Begin Patch\n*** Update File: ${file}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
      },
    ],
  };
}
