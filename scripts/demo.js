// Two agents, each a process of its own, share one memory in a temporary home.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const cli = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "rookery-demo-"));
const cwd = join(folder, "shop");
const env = { PATH: process.env.PATH ?? "", ROOKERY_HOME: join(folder, "home") };

function command(...args) {
  console.log(`\n$ rookery ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`);
  execFileSync(process.execPath, [cli, ...args], { cwd, env, stdio: "inherit" });
}

try {
  mkdirSync(cwd);
  execFileSync("git", ["init", "--quiet"], { cwd, env });

  console.log("In the morning, claude works in the repository and saves what it learns, over MCP.");
  const claude = new Client({ name: "demo", version: "1" });
  await claude.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, "mcp", "--as", "claude"], cwd, env }),
  );
  const memories = [
    { text: "Never run migrations by hand: the deploy job does it", kind: "decision", pin: true },
    { text: "Staging Postgres listens on 5432", key: "staging-db" },
    { text: "Staging Postgres moved behind PgBouncer and listens on 6432", key: "staging-db" },
    { text: "Stopped halfway through the checkout form; its validation is still missing", kind: "note" },
  ];
  for (const memory of memories) {
    const { content } = await claude.callTool({ name: "remember", arguments: memory });
    console.log(`\n> remember ${JSON.stringify(memory)}\n${content[0].text}`);
  }
  await claude.close();

  console.log(
    "\nIn the afternoon, codex starts with no context and asks in its own words, on the command line.",
  );
  command("agent", "create", "codex");
  command("--as", "codex", "recall", "which port did we pick for staging?");
  command("--as", "codex", "brief");
} finally {
  rmSync(folder, { recursive: true, force: true });
}
