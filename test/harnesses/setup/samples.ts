const grouped = (event) => `"hooks": {
    // another tool
    "${event}": [{ "hooks": [{ "type": "command", "command": "notify --all" }] }]
  }`;
const SERVERS = `"mcpServers": { "other": { "command": "npx", "args": ["other"] } }`;
const TOML = `# mine
model = "x"

[mcp_servers.other]
command = "npx" # why

[features]
memories = true
`;

/** Each harness's files as a user has them: with comments, unknown keys and other tools. */
export const LIVED_IN = {
  claude: {
    ".claude.json": `{\n  "numStartups": 4,\n  ${SERVERS}\n}`,
    ".claude/settings.json": `{\n  "autoMemoryEnabled": true,\n  ${grouped("Stop")}\n}\n`,
    ".claude/CLAUDE.md": "<!-- rookery:begin -->\nMy own rules, after a marker that lost its end.\n",
    ".claude/skills/mine/SKILL.md": "Mine.\n",
  },
  codex: {
    ".codex/config.toml": TOML,
    ".codex/hooks.json": `{\n  ${grouped("Stop")}\n}\n`,
    ".codex/AGENTS.md": "Mine.\n",
  },
  gemini: { ".gemini/settings.json": `{\n  /* mine */\n  ${SERVERS},\n  ${grouped("AfterAgent")}\n}\n` },
  opencode: {
    ".config/opencode/opencode.jsonc": `{\n\t// mine\n\t"mcp": {\n\t\t"other": { "type": "local", "command": ["npx"] },\n\t},\n}\n`,
  },
  cursor: {
    ".cursor/mcp.json": `{\n  ${SERVERS}\n}\n`,
    ".cursor/hooks.json": `{\n  "version": 1,\n  "hooks": { "stop": [{ "command": "notify --all" }] }\n}\n`,
  },
  openclaw: {
    ".openclaw/openclaw.json": `// mine\n{\n  gateway: { port: 18789 },\n  mcp: { servers: { other: { command: 'npx' } } },\n}\n`,
  },
  hermes: {
    ".hermes/config.yaml": `# mine\nmemory:\n  memory_enabled: true\nmcp_servers:\n  other:\n    command: npx # why\nhooks:\n  pre_llm_call:\n  - command: notify --all\n`,
  },
  grok: { ".grok/config.toml": TOML, ".grok/hooks/mine.json": "{}\n" },
  letta: { ".letta/settings.json": `{\n  "agents": [{ "agentId": "a-1" }],\n  ${grouped("Stop")}\n}\n` },
};

export const ALL_FILES = Object.assign({}, ...Object.values(LIVED_IN));
