import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { machine } from "./machine.js";
import { LIVED_IN } from "./samples.js";

function inShellOf(variables) {
  const computer = machine(["claude", "codex"], { ...LIVED_IN.claude, ...LIVED_IN.codex });
  Object.assign(computer.env, variables);
  return computer;
}

const agentsOn = ({ json }) =>
  json(["agent", "list", "--human"])
    .items.map(({ id }) => id)
    .toSorted();

test.each([{ CLAUDECODE: "1" }, { CODEX_THREAD_ID: "t" }])(
  "an agent sets up, checks and removes every harness from its shell, with %j",
  (variables) => {
    const computer = inShellOf(variables);
    const { home, json, setup, snapshot } = computer;
    const before = snapshot();
    const shown = json(["setup"]);
    expect(shown).toMatchObject({ exit: 0, applied: false });
    expect(json(["setup", "--status"])).toMatchObject({ exit: 0, ok: true });
    expect([snapshot(), existsSync(home)]).toEqual([before, false]);

    expect(setup()).toMatchObject({ exit: 0, applied: true, changes: shown.changes });
    expect(agentsOn(computer)).toEqual(["claude", "codex"]);
    expect(json(["setup", "claude", "codex", "--status"])).toMatchObject({
      exit: 0,
      harnesses: [{ state: "current" }, { state: "current" }],
    });
    const { exit, checks } = json(["doctor"]);
    expect([exit, checks.filter(({ ok, warning }) => !ok || warning)]).toEqual([0, []]);
    expect(checks.slice(-2)).toMatchObject(["claude", "codex"].map((name) => ({ name, state: "current" })));

    // The human's own run finds nothing to do: who ran setup leaves no mark in the files.
    expect(setup("--human")).toMatchObject({ exit: 0, changes: [] });
    expect(setup("--remove").exit).toBe(0);
    expect(snapshot()).toEqual(before);
  },
);

test("an agent's dry run in a home that exists creates no agent", () => {
  const computer = inShellOf({ CLAUDECODE: "1" });
  computer.json(["agent", "create", "scout", "--human"]);
  const { changes } = computer.json(["setup"]);
  expect(agentsOn(computer)).toEqual(["scout"]);
  expect(changes.filter(({ kind }) => kind === "agent")).toMatchObject([
    { harness: "claude" },
    { harness: "codex" },
  ]);
});

test("doctor works for an agent that is not registered yet, and tells it of a damaged store", () => {
  const { json, write, setup } = inShellOf({ CLAUDECODE: "1" });
  expect(json(["doctor"])).toMatchObject({ exit: 0, ok: true });
  setup("codex");
  write("../rookery/rookery.db", "junk".repeat(2000));
  const { exit, checks } = json(["doctor"]);
  expect([exit, checks.at(-1)]).toMatchObject([6, { name: "codex", state: "broken" }]);
});
