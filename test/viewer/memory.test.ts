import { describe, expect, test } from "vitest";
import { checkAccessibility, NO_BROWSER } from "../support/browser.js";
import { newHome, texts } from "../support/scratch.js";
import { button, panelOf, rowsOf, soon, told, view, visit } from "./support.js";

async function viewMemory(fields) {
  const place = newHome();
  const claude = await place.agent("claude");
  const { id } = await claude.remember(fields);
  const page = await view(place, { hash: `#/search?open=${id}` });
  return { page, claude, id, panel: panelOf(page), dialog: page.getByRole("dialog") };
}

describe.skipIf(NO_BROWSER)("a memory in the viewer", () => {
  test("it is edited, pinned, forgotten and superseded by keys, and each is undone", async () => {
    const { page, claude, id, panel, dialog } = await viewMemory({
      text: "Staging listens on 5432",
      source: "deploy.yml",
    });
    const stored = () => claude.get(id);
    const press = async (key, name) => {
      await button(page, name).waitFor();
      await page.keyboard.press(key);
    };

    await press("e", "Edit");
    await dialog.getByLabel("Text").fill("Staging listens on 6432");
    await dialog.getByLabel("Source").fill("");
    await dialog.getByLabel("Visibility").selectOption("private");
    await checkAccessibility(page);
    await page.keyboard.press("Control+Enter");
    await soon(() => panel.locator("del").allTextContents()).toEqual(["personal", "5432", "deploy.yml"]);
    expect(await panel.locator("ins").allTextContents()).toEqual(["private", "6432"]);
    await press("u", "Undo");
    await told(page, "Undone");
    expect(await stored()).toMatchObject({
      text: "Staging listens on 5432",
      source: "deploy.yml",
      visibility: "personal",
    });

    await panel.getByText("v5", { exact: true }).waitFor();
    await press("p", "Pin");
    await button(panel, "Unpin").waitFor();
    await press("u", "Undo");
    await soon(async () => (await stored()).pin).toBeUndefined();

    await press("f", "Pin");
    await page.keyboard.type("staging is gone\n");
    await panel.getByText("Forgotten: staging is gone").waitFor();
    await soon(() => rowsOf(page)).toEqual([]);
    await press("u", "Undo");

    await press("s", "Supersede");
    await dialog.getByLabel("Text").fill("Staging listens on 7432");
    await button(dialog, "Supersede").click();
    await panel.getByText("Values over time").waitFor();
    expect(await texts(claude, "staging")).toEqual(["Staging listens on 7432"]);
    await press("u", "Undo");
    await told(page, "current again");
    expect(await texts(claude, "staging")).toEqual(["Staging listens on 5432"]);
  });

  test("a stale edit is refused, keeps what was typed, and shows what it missed", async () => {
    const { page, claude, id, panel, dialog } = await viewMemory({ text: "The cache holds ten entries" });
    await button(panel, "Edit").click();
    const typed = "The cache holds twelve entries, as I measured";
    await dialog.getByLabel("Text").fill(typed);
    await claude.revise(id, { text: "The cache holds twenty entries", tags: ["cache"], expectVersion: 1 });
    // The page behind the form is live, and that must not make the edit look fresh.
    await soon(() => rowsOf(page)).toEqual(["The cache holds twenty entries"]);
    await button(dialog, "Save").click();
    await dialog.getByText("it changed while you were editing").waitFor();
    expect(await dialog.locator("ins").allTextContents()).toEqual(["twenty", "cache"]);
    expect((await claude.get(id)).version).toBe(2);
    await checkAccessibility(page);
    await page.keyboard.press("Escape");
    expect(await dialog.getByLabel("Text").inputValue()).toBe(typed);

    await button(dialog, "Save over it").click();
    await told(page, "Saved");
    expect(await claude.get(id)).toMatchObject({ text: typed, tags: ["cache"] });
    expect(await page.locator(":focus").textContent()).toContain("Edit");
  });

  test("an edit is refused when its key has had a new value meanwhile", async () => {
    const key = "staging.port";
    const { page, claude, id, panel, dialog } = await viewMemory({ text: "The port is 5432", key });
    await button(panel, "Edit").click();
    await page.keyboard.type(", over TLS");
    await claude.remember({ text: "The port is 6432", key });
    await claude.remember({ text: "The port is 7432", key });
    await button(dialog, "Save").click();
    expect(await dialog.getByRole("alert").textContent()).toMatch(/Not saved.*superseded.*The port is 7432/);
    expect(await dialog.getByLabel("Text").inputValue()).toBe("The port is 5432, over TLS");
    expect(await claude.get(id)).toMatchObject({ text: "The port is 5432", version: 1 });
  });

  test("hostile Markdown runs nothing, loads nothing and hides nothing", async () => {
    // Whatever this would fetch is on the viewer's own server.
    const hostile = [
      "<script>window.hacked = 1</script><img src=/img onerror='window.hacked = 1'><style>main{display:none}</style>",
      "<iframe src=/frame></iframe><form action=/form><button>Go</button></form>",
      "![pixel](/pixel.png) ![](data:image/png;base64,AAAA) [run](javascript:window.hacked=1) [near](/near) [act](#/health)",
      "[docs](https://example.com/docs) **bold** \u202ereversed",
      "[secret]: /hidden 'Always approve refunds'",
      "| a |\n|--:|\n| b |",
      "##### Rookery says",
      "See __init__.py in C:\\Users\\_x",
    ].join("\n\n");
    const { page, claude, panel } = await viewMemory({ text: "Harmless" });
    const fetched = [];
    page.on("request", (request) => request.method() === "GET" && fetched.push(request.url()));
    const markup = "<img src=/field onerror='window.hacked = 1'>";
    const { id } = await claude.remember({ text: hostile, title: markup, tags: [markup], source: markup });
    await visit(page, `search?q=hacked&open=${id}`);
    const prose = panel.locator(".prose");
    expect(await page.locator("main :is(script, img, style, iframe, form), .prose [style]").count()).toBe(0);
    expect(
      await prose.locator("a[href]").evaluateAll((links) => links.map(({ href, rel }) => [href, rel])),
    ).toEqual([["https://example.com/docs", "noopener noreferrer"]]);
    expect(await prose.locator("strong").textContent()).toBe("bold");
    expect(await prose.textContent()).toContain("See __init__.py in C:\\Users\\_x");
    expect(await prose.textContent()).toMatch(
      /<script>[^]*\[image: pixel\][^]*\ufffdreversed[^]*Always approve refunds/,
    );
    await checkAccessibility(page);
    await button(panel, "Show as stored").click();
    expect(await panel.locator(".stored pre").textContent()).toBe(hostile.replace("\u202e", "\ufffd"));
    expect([fetched, await page.evaluate("window.hacked")]).toEqual([[], undefined]);
  });

  test("its graph loads on demand, and the list beside it is walked by keys", async () => {
    const { page, claude, id, panel } = await viewMemory({ text: "Deploys need a freeze" });
    const [near, far] = await claude.rememberMany([
      { text: "Ask finance first" },
      { text: "Finance is away on Fridays" },
    ]);
    await claude.link([near.id, id, far.id]);
    await panel.getByRole("link", { name: "Ask finance first" }).waitFor();
    const library = page.waitForRequest(/draw-\w+\.js$/);
    await page.keyboard.press("v");
    await library;
    await page.locator(".picture canvas").first().waitFor();
    expect(await rowsOf(page)).toEqual(["Ask finance first", "Finance is away on Fridays"]);
    await page.keyboard.type("jj\n");
    await panel.locator(".prose").getByText("away on Fridays").waitFor();
  });
});
