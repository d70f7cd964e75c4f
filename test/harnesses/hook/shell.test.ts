import { expect, test } from "vitest";
import { newHome } from "../../support/scratch.js";

function authorIn(variables, flags = []) {
  const { json, env } = newHome();
  json(["agent", "create", "scout"]);
  const { id } = json(["remember", "Parcels leave at noon", ...flags], { env: { ...env, ...variables } });
  return json(["get", id]).author;
}

test.each([
  ["claude", { CLAUDECODE: "1" }],
  ["codex", { CODEX_THREAD_ID: "t" }],
  ["codex", { CLAUDECODE: "1", CODEX_THREAD_ID: "t" }],
  ["gemini", { GEMINI_CLI: "1", CLAUDE_PROJECT_DIR: "/x" }],
  ["opencode", { OPENCODE: "1" }],
  ["scout", { CLAUDECODE: "1", ROOKERY_AGENT: "scout" }],
])("the command line acts as %s under %j", (id, variables) => {
  expect(authorIn(variables)).toEqual({ kind: "agent", id });
});

test("--as and --human come first, and a harness's settings alone show no agent", () => {
  expect(authorIn({ CLAUDECODE: "1" }, ["--as", "scout"]).id).toBe("scout");
  expect(authorIn({ CLAUDECODE: "1", ROOKERY_AGENT: "scout" }, ["--human"]).kind).toBe("human");
  expect(authorIn({ CLAUDECODE: "0", CODEX_HOME: "/x", CLAUDE_PROJECT_DIR: "/x" }).kind).toBe("human");
  expect(newHome().json(["list", "--human", "--as", "scout"]).exit).toBe(2);
});
