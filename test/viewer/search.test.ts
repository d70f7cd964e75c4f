import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkAccessibility, NO_BROWSER } from "../support/browser.js";
import { newHome, repository } from "../support/scratch.js";
import { button, loaded, panelOf, rowsOf, soon, view, visit } from "./support.js";

describe.skipIf(NO_BROWSER)("the viewer's search", () => {
  test("it finds as one types, says why, and keeps its filters in the address", async () => {
    const place = newHome();
    const [shop, blog] = ["shop", "blog"].map((name) => repository(join(place.folder, name)));
    const claude = await place.agent("claude", { cwd: shop });
    await claude.remember({ text: "Staging listens on 6432", tags: ["infra"] });
    await claude.remember({ text: "Staging is never seeded by hand", kind: "decision" });
    await (await place.agent("codex", { cwd: blog })).remember({ text: "The blog has no staging" });
    const page = await view(place, { cwd: shop });
    expect(new URL(page.url()).hash).toBe("#/search?project=shop");

    await page.keyboard.type("/staging listens");
    await soon(() => rowsOf(page)).toEqual(["Staging listens on 6432", "Staging is never seeded by hand"]);
    await soon(() => page.locator(".why summary").first().textContent()).toMatch(/^matched listens, staging/);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await panelOf(page).getByRole("link", { name: "infra" }).waitFor();
    await page.keyboard.press("Escape");
    await soon(() => page.locator(":focus").textContent()).toBe("Staging listens on 6432");

    expect(await page.locator(".row").first().locator("mark").allTextContents()).toEqual([
      "Staging",
      "listens",
    ]);
    await page.locator(".why summary").first().click();
    await page.locator(".why dt").getByText("Words").waitFor();

    await page.getByLabel("Project").selectOption("All projects");
    await page.getByLabel("Kind").selectOption("fact");
    await page.getByLabel("Author").selectOption("codex");
    await soon(() => rowsOf(page)).toEqual(["The blog has no staging"]);
    await page.reload();
    await soon(() => rowsOf(page)).toEqual(["The blog has no staging"]);
    expect(await page.getByRole("searchbox").inputValue()).toBe("staging listens");
    await visit(page, "search?tags=infra");
    expect(await rowsOf(page)).toEqual(["Staging listens on 6432"]);
  });

  test("it pages, and its counts are the command line's", async () => {
    const place = newHome();
    const you = await place.human();
    const entries = Array.from({ length: 1200 }, (_, n) => ({
      text: `Entry ${n}`,
      kind: n % 10 ? "fact" : "lesson",
    }));
    const [first] = await you.rememberMany(entries);
    await you.forget(first.id);
    const page = await view(place);
    const tally = () => page.locator(".tally").textContent();
    const counted = (...flags) => place.json(["count", "--type", "memory", ...flags]).total;
    expect([await tally(), counted(), (await rowsOf(page)).length]).toEqual([
      "1,199 memories, the latest first",
      1199,
      50,
    ]);

    await page.getByLabel("Kind").selectOption("lesson");
    await soon(tally).toMatch(`${counted("--kind", "lesson")} memories`);
    for (const shown of [50, 100]) {
      await page.getByText(`${shown} of 119`).waitFor();
      await loaded(page);
      await button(page, "Show more").click();
    }
    const lessons = entries.filter(({ kind }) => kind === "lesson").map(({ text }) => text);
    await soon(() => rowsOf(page)).toEqual(lessons.slice(1).toReversed());
    expect(await button(page, "Show more").count()).toBe(0);

    await visit(page, "search?status=forgotten");
    await page.getByRole("searchbox").fill("entry");
    await page.getByText("but not searched").waitFor();
    expect([await page.getByLabel("Status").inputValue(), await rowsOf(page)]).toEqual([
      "forgotten",
      ["Entry 0"],
    ]);

    await visit(page, "search?q=entry");
    const { hits, omitted } = place.json(["recall", "entry"]);
    expect(await tally()).toBe(`${(hits.length + omitted).toLocaleString("en")} matches for “entry”`);
  });

  test("a request that fails shows as an error with a retry, and never as an empty list", async () => {
    const place = newHome();
    const you = await place.human();
    await you.remember({ text: "Staging listens on 6432" });
    const page = await view(place, { allow: [/Failed to load resource/] });
    const failure = page.locator(".screen .callout[role=alert]").first();
    const screens = {
      "search?q=staging": "recall",
      "search?kind=fact": "list",
      timeline: "timeline",
      review: "scan",
      work: "todo.board",
      "work/inbox": "inbox",
    };
    for (const [address, operation] of Object.entries(screens)) {
      await page.route(`**/local/${operation}`, (route) =>
        route.fulfill({ status: 502, body: "Bad gateway" }),
      );
      await visit(page, address);
      expect(await failure.textContent()).toContain("Rookery does not answer");
      expect([address, await page.locator(".empty").count(), await rowsOf(page)]).toEqual([address, 0, []]);
      await page.unrouteAll();
    }
    await checkAccessibility(page);
    await button(failure, "Try again").click();
    await page.getByText("Nothing is waiting").waitFor();

    await visit(page, "search?q=staging&since=whenever");
    expect(await failure.textContent()).toContain('"since"');
    await visit(page, "search");
    page.viewer.child.kill();
    await page.getByText("this may be out of date").waitFor();
    expect(await rowsOf(page)).toEqual(["Staging listens on 6432"]);
  });
});
