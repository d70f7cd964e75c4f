import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GLOBAL_FLAGS, readWords } from "../../src/adapters/cli/arguments.js";
import { allCommands } from "../../src/adapters/cli/commands.js";
import { flagsOf } from "../../src/adapters/cli/flags.js";
import { loadOperation } from "../../src/app.js";
import { checkAccessibility, NO_BROWSER, newPage } from "../support/browser.js";
import { newProject } from "../support/project.js";
import { exported, newHome, repository } from "../support/scratch.js";
import { newServer } from "../support/server.js";
import { button, soon, view, viewSample, visit } from "./support.js";

const COMMANDS = await allCommands();

const PHONE = { width: 360, height: 740 };

/** Each address, with something that it must show. */
function screensOf({ port, todo, memo, council }) {
  return {
    [`search?q=staging+port&more=1&open=${port}`]: "Values over time",
    "search?status=all": "superseded",
    "brief?agent=codex": "memo by claude for codex",
    review: "They seem to disagree",
    [`work?open=${todo}`]: "Memories it needs",
    "work/inbox": "To accept or reject",
    [`work/memos?open=${memo}`]: "It locks nothing",
    "work/kudos": "Caught the rounding",
    "work/reservations": "src/db/**",
    timeline: "claimed a todo",
    "pages?version=1": "Restore v1",
    personas: "Guards the schema",
    "personas?persona=data-steward": "Expand, then contract",
    [`councils?open=${council}`]: "Option 2",
    [`graph?around=${port}`]: "earlier value",
    health: "they agree with the log",
  };
}

describe.skipIf(NO_BROWSER)("the viewer's screens", () => {
  test("each is accessible in light and dark, fits a phone, and changes nothing by being looked at", async () => {
    const { page, you, home, ...sample } = await viewSample();
    const traces = async () => [await exported(you), readFileSync(join(home, "recalls.log"), "utf8")];
    const before = await traces();
    const wide = page.viewportSize();
    for (const [address, words] of Object.entries(screensOf(sample))) {
      await visit(page, address);
      expect([address, await page.locator("main").textContent()]).toEqual([
        address,
        expect.stringContaining(words),
      ]);
      await page.emulateMedia({ colorScheme: "light" });
      await checkAccessibility(page);
      await page.emulateMedia({ colorScheme: "dark" });
      await checkAccessibility(page);
      await page.setViewportSize(PHONE);
      const overflows = () =>
        page
          .locator("html, .screen, .panel")
          .evaluateAll((all) => all.some((one) => one.scrollWidth > one.clientWidth));
      await soon(async () => [address, await overflows()]).toEqual([address, false]);
      await page.setViewportSize(wide);
    }

    // No memo was read, no lease renewed, and no memory counted as used.
    expect(await traces()).toEqual(before);
  });

  test("an empty home teaches commands that exist", async () => {
    const place = newHome();
    const page = await view(place, { cwd: repository(join(place.folder, "blog")) });
    const tabs = ["board", "inbox", "memos", "kudos", "reservations"].map((tab) => `work/${tab}`);
    for (const address of [
      "brief",
      "review",
      ...tabs,
      "timeline",
      "pages",
      "personas",
      "councils",
      "search",
    ]) {
      await visit(page, address);
      const lines = await page.locator(".empty .command").allTextContents();
      expect([address, lines.length > 0]).toEqual([address, true]);
      for (const line of lines) {
        const args = line.match(/"[^"]*"|\S+/g).slice(1);
        const { load, positionals } = COMMANDS[`${args[0]} ${args[1]}`] ?? COMMANDS[args[0]];
        const flags = [...GLOBAL_FLAGS, ...flagsOf((await load(loadOperation)).fields, positionals)];
        expect([line, readWords(args, flags, "").mistake]).toEqual([line, undefined]);
      }
    }
    await checkAccessibility(page);
  });

  test("the keys, the help sheet, the theme and a phone's menu", async () => {
    const page = await view(newHome(), { colorScheme: "light" });
    await page.keyboard.type("gt");
    await soon(() => page.title()).toBe("Timeline · Rookery");
    await page.keyboard.type("/tax");
    await soon(() => page.url()).toMatch(/#\/search\?project=\*&q=tax$/);
    await page.keyboard.press("Escape");
    await page.keyboard.press("?");
    await checkAccessibility(page);
    await page.getByLabel("Use these shortcuts").uncheck();
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.keyboard.type("gt");
    expect(page.url()).toContain("#/search");

    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await page.getByRole("button", { name: "Switch to light" }).click();
    await page.getByRole("button", { name: "Switch to dark" }).click();
    await page.reload();
    await page.getByRole("button", { name: "Theme: dark" }).waitFor();
    expect(await paper()).not.toBe(light);

    await page.setViewportSize(PHONE);
    await button(page, "Menu").click();
    await checkAccessibility(page);
    await page.getByRole("link", { name: "Councils" }).click();
    await page.getByRole("navigation", { name: "Screens" }).waitFor({ state: "hidden" });
    await page.getByText("No council has met").waitFor();
  });

  test("the brief is the one that the agent gets, with its cost", async () => {
    const { root: cwd, rookery, ...place } = await newProject();
    await (await place.agent("claude", { cwd })).remember({ text: "A hunch of my own", private: true });
    await (await place.agent("codex", { cwd })).remember({ text: "Prices are whole cents" });
    const page = await view(place, { cwd, hash: "#/brief?budget=800" });
    const shown = () => page.locator(".brief :is(h2, p)").allTextContents();
    expect((await shown()).join()).toContain("hunch");
    await page.getByLabel("Agent").selectOption("codex");
    const { text, tokens } = place.json(["--as", "codex", "brief", "--budget", "800"], { cwd });
    await soon(async () => (await shown()).filter(Boolean)).toEqual(text.split("\n").filter(Boolean));
    expect(text).not.toContain("hunch");
    expect(await page.locator(".cost strong").textContent()).toBe(String(tokens));
  });

  test("a team's server shows every screen to a member", async () => {
    const team = await newServer();
    const cwd = repository(join(newHome().folder, "shop"));
    const claude = await team.agent("ann", "claude", { cwd });
    await claude.project.on();
    const { id } = await claude.remember({ text: "Prices are whole cents" });
    const page = await newPage([team.url]);
    await page.goto(`${team.url}/ui/#/search?project=shop&q=prices&open=${id}`);
    await page.getByLabel("Workspace").fill(team.workspace);
    await page.getByLabel("Token").fill(await team.tokenOf("ann"));
    await page.keyboard.press("Enter");
    await page.getByText("1 match for").waitFor();
    await page.getByRole("button", { name: "Pin" }).click();
    await soon(async () => (await claude.get(id)).pin).toBe(true);
    const screens = {
      "brief?agent=claude&": "whole cents",
      "pages?": "STATE.md",
      "personas?": "your own machine",
      "timeline?": "revised a fact",
      "health?": "nothing to sync",
      "review?": "Nothing needs you",
      "work?": "No todos",
    };
    for (const [address, words] of Object.entries(screens)) {
      await visit(page, `${address}project=shop`);
      expect(await page.locator("main").textContent()).toContain(words);
      expect(await page.getByRole("alert").allTextContents()).toEqual([]);
    }
  });
});
