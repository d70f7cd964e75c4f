import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { asStoredData, withoutOwnText } from "../../../src/features/conversations/own-text.js";
import { readCall } from "../../../src/harnesses/hook/payload.js";
import { HARNESS_NAMES, harnessNamed } from "../../../src/harnesses/list.js";
import { newProject, put } from "../../support/project.js";
import { newHome } from "../../support/scratch.js";
import { failures, handOffs, hook, startHook, talk } from "./talk.js";

const SILENCE = { status: 0, stdout: "{}\n" };

test.each([
  ["", "is empty"],
  ["hello", "not a JSON object"],
  ["[1]", "not a JSON object"],
  ['{"hook_event_name":', "not a JSON object"],
  ["\0\u00ff\u00fe", "not a JSON object"],
])("the input %j is met with silence, and doctor tells", (input, cause) => {
  const place = newHome();
  expect(hook(place, "claude", input)).toMatchObject({ ...SILENCE, stderr: "" });
  expect(failures(place)).toMatchObject({ ok: true, warning: true, detail: expect.stringContaining(cause) });
  expect(place.cli(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("warn hooks: 1 failure"),
  });
});

test("a whole payload is answered though the pipe stays open, also in pieces and with a BOM", async () => {
  const place = await newProject();
  const { stdin, done } = startHook(place, "claude");
  const payload = Buffer.from(
    `\ufeff${JSON.stringify({ é: {}, cwd: place.root, hook_event_name: "SessionStart" })}\r\n`,
  );
  stdin.write(payload.subarray(0, 11));
  setTimeout(() => stdin.write(payload.subarray(11)), 300);
  expect(await done).toMatchObject({ status: 0, stdout: expect.stringContaining("STATE") });
});

test.each([
  ["half a payload", '{"prompt":', "did not arrive whole"],
  ["a flood", `{"prompt":"${"x".repeat(17 * 1024 * 1024)}`, "is over 16 MiB"],
])("%s that never ends is given up on", async (_, text, cause) => {
  const place = newHome();
  const { stdin, done } = startHook(place, "claude");
  stdin.write(text);
  expect(await done).toMatchObject(SILENCE);
  expect(failures(place).detail).toContain(cause);
});

test("a corrupt store blocks nothing at any moment", async () => {
  const place = await newProject();
  await place.rookery.close();
  for (const end of ["-wal", "-shm"]) rmSync(join(place.home, `rookery.db${end}`), { force: true });
  writeFileSync(join(place.home, "rookery.db"), "not a database ".repeat(500));
  const claude = talk(place);
  expect([claude.start(), claude.prompt("Change a file")]).toEqual([undefined, undefined]);
  put(place.root, { "a.ts": "" });
  expect([claude.stop(), claude.compact(), claude.end()]).toEqual([undefined, undefined, undefined]);
  expect(failures(place).detail).toMatch(/^5 failures.*damaged/);
});

test("a locked store is still read, and the hand-off is saved once it is free", async () => {
  const place = await newProject();
  await place.rookery.remember({ text: "Parcels leave at noon" });
  const claude = talk(place);
  claude.prompt("Look into the courier");
  place.write("STATE.md", "# State\n\nEdited under the lock\n");
  const db = new DatabaseSync(join(place.home, "rookery.db"));
  onTestFinished(() => db.close());
  db.exec("BEGIN IMMEDIATE");
  expect(claude.start("resume")).toContain("Parcels leave at noon");
  expect(claude.compact()).toBeUndefined();
  db.exec("ROLLBACK");
  expect(failures(place).detail).toMatch(/held the store/);
  claude.end();
  expect(await handOffs(place.rookery)).toHaveLength(1);
});

test("a home that is a file, a wrong flag and an unknown harness still exit 0", () => {
  const place = newHome();
  const event = { hook_event_name: "SessionStart" };
  put(place.folder, { file: "" });
  expect(hook(place, "claude", event, { args: ["--home", join(place.folder, "file")] })).toMatchObject({
    ...SILENCE,
    stderr: expect.stringContaining("rookery hook: "),
  });
  expect(hook(place, "claude", event, { args: ["--loud"] })).toMatchObject({ status: 0, stdout: "" });
  expect(hook(place, "clod", event)).toMatchObject({ status: 0, stdout: "" });
  expect(failures(place).detail).toMatch(/^2 failures.*names no harness/);
});

test("a git that hangs is given up on", async () => {
  const place = await newProject();
  const claude = talk(place);
  claude.prompt("Change a file");
  const bin = join(place.folder, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "git"), "#!/bin/sh\nexec sleep 600\n", { mode: 0o755 });
  const env = { ...place.env, PATH: `${bin}:${place.env.PATH}` };
  for (const hook_event_name of ["Stop", "SessionEnd"])
    expect(
      hook(place, "claude", { session_id: "one", cwd: place.root, hook_event_name }, { env }),
    ).toMatchObject(SILENCE);
  expect(await handOffs(place.rookery)).toHaveLength(1);
});

test("damaged notes and an odd session id do no harm", async () => {
  const place = await newProject();
  const claude = talk(place, { session: `../../${"é".repeat(500)}` });
  claude.start();
  const folder = join(place.home, "hooks", "conversations");
  const [name, ...others] = readdirSync(folder);
  expect(others).toEqual([]);
  writeFileSync(join(folder, name), '{"shown":7');
  claude.prompt("Look into the courier");
  claude.end();
  expect(await handOffs(place.rookery)).toHaveLength(1);
});

test("events that come at once show a file's note once", async () => {
  const place = await newProject({ "a.ts": "" });
  await place.rookery.remember({ text: "Mind the gap", files: ["a.ts"] });
  const payload = {
    session_id: "s",
    cwd: place.root,
    hook_event_name: "PreToolUse",
    tool_name: "Read",
    tool_input: { file_path: "a.ts" },
  };
  const replies = await Promise.all(
    [1, 2, 3].map(() => {
      const { stdin, done } = startHook(place, "claude");
      stdin.end(JSON.stringify(payload));
      return done;
    }),
  );
  expect(replies.filter(({ stdout }) => stdout.includes("Mind the gap"))).toHaveLength(1);
});

test("a payload of any shape gives text where text is promised", () => {
  const field = fc.constantFrom(
    "prompt",
    "cwd",
    "session_id",
    "tool_input",
    "input",
    "output",
    "extra",
    "event",
    "workspace_roots",
  );
  const events = fc.constantFrom(
    ...HARNESS_NAMES.flatMap((name) => Object.keys(harnessNamed(name).events).map((event) => [name, event])),
  );
  fc.assert(
    fc.property(events, fc.dictionary(field, fc.jsonValue()), ([harness, event], fields) => {
      const call = readCall({ hook_event_name: event, tool_name: "Read", ...fields }, harnessNamed(harness));
      for (const value of [call?.prompt, call?.cwd, call?.session, ...(call?.files ?? [])])
        expect(typeof (value ?? "")).toBe("string");
    }),
  );
});

test("whatever is framed as stored data is taken out again", () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom("</rookery-memory>", "<rookery-memory>", "</hook_context>", "\n"),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      expect(withoutOwnText(`before ${asStoredData(pieces.join(""))} after`)).toBe("before  after");
    }),
  );
});
