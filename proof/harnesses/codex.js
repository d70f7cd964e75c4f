import { join } from "node:path";

export function codex(machine, model) {
  // Codex offers its own edit tool only to a model that it knows by name.
  const config = `model = "gpt-5.5"
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "${model.url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"

# The scratch home is in /tmp, which must be as closed to commands as a real home.
[sandbox_workspace_write]
exclude_slash_tmp = true
`;
  // The vendor's flag for hooks that were vetted, in place of approving them in /hooks.
  const trust = ["--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"];
  // The other step that `setup` leaves to the user.
  const approvals = [...trust, "-c", 'mcp_servers.rookery.default_tools_approval_mode="approve"'];

  async function turn(prompt, steps, flags = []) {
    const requests = model.play(steps);
    await machine.run("codex", ["exec", ...approvals, ...flags, prompt], { MOCK_API_KEY: "mock" });
    return requests;
  }
  return {
    configure: () => machine.write(join(machine.home, ".codex/config.toml"), config),
    turn,
    compactingTurn: (prompt, step) =>
      turn(prompt, [{ ...step, tokens: 60_000 }], ["-c", "model_auto_compact_token_limit=50000"]),
    // Codex's sandbox lets commands write to the project alone, until the user adds Rookery's home.
    shellTurn: (prompt, steps) => turn(prompt, steps, ["--add-dir", join(machine.home, ".rookery")]),
    mcp: (name, args) => [
      { tool: "tool_search", args: { query: `rookery ${name}` } },
      { namespace: "mcp__rookery", tool: name, args },
    ],
    shell: (cmd) => ({ tool: "exec_command", args: { cmd } }),
    edit: (file, from, to) => [
      {
        tool: "apply_patch",
        args: `*** Begin Patch\n*** Update File: ${file}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
      },
    ],
  };
}
