import { describe, expect, test } from "vitest";
import { NO_BROWSER } from "../support/browser.js";
import { newProject } from "../support/project.js";
import { newHome, texts } from "../support/scratch.js";
import { button, loaded, panelOf, rowsOf, soon, told, view, viewSample, visit } from "./support.js";

describe.skipIf(NO_BROWSER)("settling and working in the viewer", () => {
  test("an agent's proposals for a pin are shown beside it, and accepted or rejected with one key", async () => {
    const place = newHome();
    const [you, codex] = [await place.human(), await place.agent("codex")];
    const { id } = await you.remember({ text: "Never push to main", pin: true });
    await codex.forget(id).catch(() => {});
    await codex.remember({ text: "Never push to trunk", supersedes: id }).catch(() => {});
    const page = await view(place, { hash: "#/review" });
    await page.getByText("codex proposes to forget it").waitFor();
    await loaded(page);
    await page.keyboard.press("a");
    await page.getByText("codex proposes to replace it").waitFor();
    await soon(() => page.locator(".side mark").allTextContents()).toEqual(["trunk"]);
    await page.keyboard.press("y");
    await page.getByText("All settled").waitFor();
    expect(await texts(you, "push")).toEqual(["Never push to trunk"]);
  });

  test("each finding is settled with one key", async () => {
    const { page, you } = await viewSample({ hash: "#/review" });
    const settle = async (title, key) => {
      await page.getByRole("heading", { name: title, exact: true }).waitFor();
      await loaded(page);
      await page.keyboard.press(key);
    };
    expect(await page.locator(".side mark").allTextContents()).toEqual(["60", "30"]);
    await settle("Conflict", "2");
    await settle("Changed file", "y");
    await settle("Unverified", "y");
    await settle("Duplicate", "y");
    await settle("Unused", "y");
    await told(page, "Forgotten");
    await page.keyboard.press("u");
    await settle("Unused", "a");
    await settle("Finished todos", "y");
    await page.getByText("All settled").waitFor();
    expect((await you.scan()).findings).toEqual([]);
    expect(await texts(you, "sessions expire")).toEqual(["Sessions expire after 30 minutes"]);
    expect(await texts(you, "sitemap")).toHaveLength(1);

    await page.route("**/local/count", (route) => route.fulfill({ json: { result: { total: 50_000 } } }));
    await page.reload();
    await page.getByText("50,000 memories to read").waitFor();
    await button(page, "Scan now").click();
    await page.getByText("Nothing needs you").waitFor();
  });

  test("the board, the inbox, a council and the timeline follow what is done", async () => {
    const { page, you, agent, cwd, todo, memo, council } = await viewSample({ hash: "#/work" });
    const [panel, dialog] = [panelOf(page), page.getByRole("dialog")];
    const column = (name) => page.getByRole("region", { name, exact: true });
    expect(await column("Claimed").textContent()).toMatch(/prices table to cents.*codex.*Lease ends/);
    expect(await column("Open").textContent()).toContain("Waits for Migrate the prices table");
    await column("Claimed").getByRole("link").click();
    await button(panel, "Release").click();
    await column("Claimed").getByText("Nobody is at work").waitFor();
    await page.keyboard.press("d");
    await page.keyboard.type("Migration 0042\n");
    await soon(() => column("Open").textContent()).not.toMatch(/Waits for|Migrate/);
    expect(await you.get(todo)).toMatchObject({ status: "done", outcome: "Migration 0042" });

    await page.keyboard.press("n");
    await dialog.getByLabel("Title").fill("Write the changelog");
    await dialog.getByLabel("For", { exact: true }).selectOption("codex");
    await dialog.getByLabel("Due").fill("03/04/2027");
    await button(dialog, "Add").click();
    await dialog.getByRole("alert").getByText('"due"').waitFor();
    await dialog.getByLabel("Due").fill("2031-04-03");
    await button(dialog, "Add").click();
    await soon(() => column("Offered").textContent()).toMatch(/Write the changelog.*codex.*3 Apr 2031/);

    await visit(page, "work/inbox");
    await page.getByRole("button", { name: "Accept: Choose how" }).click();
    await page.getByRole("button", { name: "Reply: The backfill" }).click();
    await dialog.getByLabel("Body").fill("Yes, after ten");
    await button(dialog, "Reply").click();
    await soon(() => rowsOf(page)).toEqual(["Choose how refunds show on invoices"]);
    expect((await you.memos.thread(memo)).items[0].body).toBe("Yes, after ten");

    await visit(page, "work/reservations");
    await page.getByRole("button", { name: "Release: Migrating" }).click();
    await page.getByText("No files are reserved").waitFor();

    await visit(page, `councils?open=${council}`);
    await button(panel, "Decide").click();
    await dialog.getByLabel("Choice").fill("1");
    await dialog.getByLabel("Reason").fill("We need the quarter");
    await button(dialog, "Decide").click();
    await panel.getByRole("link", { name: "Read the decision" }).click();
    await panel.locator(".prose").getByText("Add the index").waitFor();

    await visit(page, "timeline");
    await (await agent("codex", { cwd })).remember({ text: "The backfill ran at ten" });
    await soon(async () => (await rowsOf(page))[0]).toBe("The backfill ran at ten");
  });

  test("a todo that is brought back says that it must be accepted again", async () => {
    const place = newHome();
    const [you, codex] = [await place.human(), await place.agent("codex")];
    const { id } = await you.todos.add({ title: "Rotate the keys", to: "codex" });
    await codex.todos.accept(id);
    place.json(["compact", id, "--reason", "Stale"]);
    const page = await view(place, { hash: `#/work?open=${id}` });
    await button(page, "Bring back").click();
    await told(page, "Brought back as assigned. The assignee must accept it again.");
    expect((await you.get(id)).status).toBe("assigned");
  });

  test("a page is edited, not over its file's newer text, and restored", async () => {
    const { root: cwd, read, write, ...place } = await newProject();
    const first = read("NEXT.md");
    const page = await view(place, { cwd, hash: "#/pages?page=NEXT.md" });
    const dialog = page.getByRole("dialog");
    await button(page, "Edit").click();
    await dialog.getByLabel("Text").fill("# Next\n\n1. Ship the importer");
    write("NEXT.md", "# Next\n\n1. Fix the cart\n");
    await button(dialog, "Save").click();
    await dialog.locator("ins").getByText("Fix the cart").waitFor();
    expect(await dialog.getByRole("alert").textContent()).toContain("keeps the change below too");
    expect(read("NEXT.md")).toContain("Fix the cart");
    await button(dialog, "Save over it").click();
    await page.locator(".prose").getByText("Ship the importer").waitFor();
    await soon(() => page.getByRole("link", { name: "Compare with now" }).count()).toBe(2);
    await page.getByRole("link", { name: "Compare with now" }).last().click();
    await button(page, "Restore v1").click();
    await soon(() => read("NEXT.md")).toBe(first);

    const steps = Array.from({ length: 60 }, (_, n) => `- Step ${n}\n`).join("");
    write("NEXT.md", steps);
    await page.reload();
    await button(page, "Edit").click();
    await page.keyboard.type("- Mine");
    write("NEXT.md", steps.replace("Step 30", "Theirs"));
    await button(dialog, "Save").click();
    expect(await dialog.locator(".difference").textContent()).toBe(
      "[…]\n- Step 29- Step 30\n- Theirs\n- Step 31\n[…]",
    );
    await button(dialog, "Save over it").click();
    await soon(() => read("NEXT.md")).toContain("Mine");
    expect(read("NEXT.md")).toContain("Theirs");
  });
});
