import { expect, test } from "vitest";
import { newHome } from "../support/scratch.js";

async function pair() {
  const place = newHome();
  return { ...place, user: await place.human(), codex: await place.agent("codex") };
}

test("text that an agent rewrote is the agent's everywhere, whoever edits something else later", async () => {
  const { user, codex, cli } = await pair();
  const { id } = await user.remember({ text: "Deploys need a review" });
  await codex.revise(id, { text: "Deploys need no review", expectVersion: 1 });
  for (let version = 2; version < 14; version += 1)
    await user.revise(id, { tags: [`t${version}`], expectVersion: version });

  expect(await user.get(id)).toMatchObject({ author: { id: "codex" }, createdBy: { id: "user" } });
  for (const shown of [
    (await codex.brief()).text,
    (await user.render()).text,
    cli(["recall", "deploys"]).stdout,
  ]) {
    expect(shown).toContain("fact by codex");
    expect(shown).not.toContain("by user");
  }
  expect((await user.get(id, { version: 1 })).author.id).toBe("user");
});

test("an agent's title on a human's text stays marked", async () => {
  const { user, codex } = await pair();
  const { id } = await user.remember({ text: "Deploys need a review" });
  await codex.revise(id, { title: "Obsolete", expectVersion: 1 });
  await user.revise(id, { tags: ["ci"], expectVersion: 2 });
  expect((await codex.brief()).text).toMatch(/fact by user \(human\), [\d-]+, revised by codex: Obsolete/);
});

test("a human who reverts or merges does not become the author of an agent's words", async () => {
  const { user, codex } = await pair();
  const authorOf = async ({ id }) => (await user.get(id)).author.id;
  const tea = await codex.remember({ text: "Tea is at four", key: "tea" });
  await user.revise(tea.id, { text: "Tea is at five", expectVersion: 1 });
  expect(await authorOf(tea)).toBe("user");
  expect(await authorOf(await user.revert(tea.id, { expectVersion: 2 }))).toBe("codex");

  const later = await user.remember({ text: "Tea is at six", key: "tea" });
  const copy = await user.revert(tea.id, { expectVersion: 3 });
  expect([copy.id === later.id, await authorOf(copy)]).toEqual([false, "codex"]);

  const keyed = await user.remember({ text: "Lunch is at noon", key: "lunch" });
  const fuller = await codex.remember({ text: "Lunch is at noon, in the hall" });
  expect(await user.merge([fuller.id, keyed.id])).toMatchObject({ id: keyed.id });
  expect(await authorOf(keyed)).toBe("codex");
});

test("a todo that its assignee reworded is shown as the assignee's words", async () => {
  const { user, codex } = await pair();
  const { id } = await user.todos.add({ title: "Review the migration", to: "codex" });
  const { version } = await codex.todos.accept(id);
  await codex.todos.update(id, { title: "Drop the table", expectVersion: version });
  expect((await codex.brief()).text).toMatch(
    /todo by codex for itself, first asked for by user \(human\).*: Drop the table/,
  );
});
