import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newProject, put } from "../../support/project.js";
import { git } from "../../support/scratch.js";
import { failures, handOffs, hook, talk, turnBack } from "./talk.js";

const ASKS = /rewrite .*STATE\.md and .*NEXT\.md/;

/** A conversation whose first request has just been made. */
async function midTurn(before = async (_place) => {}) {
  const place = await newProject({ "a.ts": "one" });
  git(place.root, "add", ".");
  git(place.root, "commit", "-m", "Add a");
  await before(place);
  const claude = talk(place);
  claude.start();
  claude.prompt("Change the first file");
  return { ...place, claude, change: (text = "two") => put(place.root, { "a.ts": text }) };
}

test.each([
  ["an edit", ({ change }) => change()],
  ["a new file", ({ root }) => put(root, { "deep/new file é.ts": "" })],
  ["a deletion", ({ root }) => rmSync(join(root, "a.ts"))],
  ["a rename", ({ root }) => git(root, "mv", "a.ts", "b.ts")],
  ["a committed edit", ({ root, change }) => [change(), git(root, "commit", "-am", "Change a")]],
  ["a reset to an earlier commit", ({ root }) => git(root, "reset", "--hard", "HEAD~1")],
])("%s asks for one more step", async (_, work) => {
  const turn = await midTurn();
  work(turn);
  expect(turn.claude.stop()).toMatch(ASKS);
});

test("talk asks for nothing, also where files were changed before", async () => {
  const { claude, root } = await midTurn((place) =>
    put(place.root, { "a.ts": "dirty", ".gitignore": "*.log" }),
  );
  expect(claude.stop()).toBeUndefined();
  claude.prompt("Run the tests once more");
  put(root, { "test.log": "ignored" });
  expect(claude.stop()).toBeUndefined();
});

test("a second edit of a file that was already changed counts", async () => {
  const { claude, change } = await midTurn((place) => put(place.root, { "a.ts": "dirty" }));
  change("other");
  expect(claude.stop()).toMatch(ASKS);
});

test.each(["STATE.md", "NEXT.md"])("a turn that touched %s is not asked", async (page) => {
  const { claude, change, write } = await midTurn();
  change();
  write(page, "# Up to date\n");
  expect(claude.stop()).toBeUndefined();
});

test("a change to tracked pages alone is no change of the repository", async () => {
  const { claude, write } = await midTurn(({ rookery }) => rookery.project.on({ track: true }));
  write("GLOSSARY.md", "# Glossary\n\nA crate is twelve boxes\n");
  expect(claude.stop()).toBeUndefined();
});

test("it never loops, and rests for 15 minutes", async () => {
  const turn = await midTurn();
  const { claude, change } = turn;
  const another = (fields = {}) => {
    claude.prompt("Change it once more");
    change(String(Math.random()));
    return claude.stop("Done.", fields);
  };
  change();
  expect(claude.stop()).toMatch(ASKS);
  change("three");
  expect(claude.stop("Done.", { stop_hook_active: true })).toBeUndefined();
  turnBack(turn, 14, (notes) => [notes, "remindedAt"]);
  expect(another()).toBeUndefined();
  turnBack(turn, 2, (notes) => [notes, "remindedAt"]);
  expect(another({ stop_hook_active: true })).toBeUndefined();
  expect(another()).toMatch(ASKS);
});

test.each([
  ["project memory is off", ({ rookery }) => rookery.project.off()],
  ["the moment is off", ({ rookery }) => rookery.hooks.off({ moments: ["stop"] })],
])("nothing is asked where %s", async (_, switchOff) => {
  const { claude, change } = await midTurn(switchOff);
  change();
  expect(claude.stop()).toBeUndefined();
});

test("a worktree is asked to update the main checkout's pages", async () => {
  const place = await newProject();
  const cwd = join(place.folder, "tree");
  git(place.root, "worktree", "add", cwd);
  const claude = talk(place, { cwd });
  claude.prompt("Add the first file");
  put(cwd, { "a.ts": "" });
  expect(claude.stop()).toContain(join(place.pages, "STATE.md"));
});

test("an edit between turns counts for a background task's notice, and not for talk", async () => {
  const { claude, change } = await midTurn();
  claude.stop();
  change();
  claude.prompt("What is a crate?");
  expect(claude.stop()).toBeUndefined();
  change("three");
  claude.prompt("<task-notification>The task ended</task-notification>");
  expect(claude.stop()).toMatch(ASKS);
});

test("a worktree that updated its own committed STATE is not asked", async () => {
  const place = await newProject();
  await place.rookery.project.on({ track: true });
  git(place.root, "add", ".");
  git(place.root, "commit", "-m", "Pages");
  const cwd = join(place.folder, "tree");
  git(place.root, "worktree", "add", cwd);
  const claude = talk(place, { cwd });
  claude.prompt("Add the first file");
  put(cwd, { "a.ts": "", ".rookery/memory/STATE.md": "# Up to date\n" });
  expect(claude.stop()).toBeUndefined();
});

test("without git the hand-off is still saved, and doctor says what is missing", async () => {
  const turn = await midTurn();
  turn.change();
  const env = { ...turn.env, PATH: join(turn.folder, "nothing") };
  for (const hook_event_name of ["Stop", "SessionEnd"])
    expect(hook(turn, "claude", { session_id: "one", cwd: turn.root, hook_event_name }, { env }).status).toBe(
      0,
    );
  expect(await handOffs(turn.rookery)).toHaveLength(1);
  expect(failures(turn)).toMatchObject({
    warning: true,
    detail: expect.stringContaining("no git on the PATH"),
  });
});
