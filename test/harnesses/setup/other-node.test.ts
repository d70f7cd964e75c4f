import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { machine } from "./machine.js";

test("the written hook works when the node on PATH cannot run Rookery (fault 20)", () => {
  const { folder, user, path, json, parsed, setup } = machine(["claude"], {
    "bin/node": '#!/bin/sh\necho "SyntaxError: Unexpected token" >&2\nexit 1\n',
  });
  chmodSync(path("bin/node"), 0o755);
  setup();
  json(["remember", "Staging listens on 6432", "--pin", "--global"]);
  const inShell = (command) =>
    spawnSync("/bin/sh", ["-c", command], {
      env: { HOME: user, PATH: `${path("bin")}:/usr/bin:/bin` },
      input: JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: folder }),
      encoding: "utf8",
    });
  expect(inShell("node --version").stderr).toContain("SyntaxError");
  expect(inShell(parsed(".claude/settings.json").hooks.SessionStart[0].hooks[0].command)).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringContaining("6432"),
  });
});
