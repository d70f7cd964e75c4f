import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { newProject, put } from "../support/project.js";
import { exported, git, newHome, repository, texts } from "../support/scratch.js";

const kinds = ({ findings }) => findings.map(({ kind, page }) => `${kind} ${page}`);

describe("project on", () => {
  test("fills the seven pages from the repository, and leaves TBD for the rest", async () => {
    const { pages, read, root } = await newProject({
      "package.json": `\ufeff${JSON.stringify({ description: "Sells hats", scripts: { test: "vitest run" }, dependencies: { hono: "4" } })}`,
      "pnpm-lock.yaml": "",
      "README.md": "# Shop\r\n\r\n![badge](x)\r\n\r\nA storefront for\r\nmilliners.\r\n\r\nMore.",
      "biome.json": "{}",
      "src/a.ts": "",
      "billing/README.md": "Invoices and refunds.",
      "billing/Cargo.toml": '[package]\nname = "b"\n[dependencies]\nserde = "1"',
      "secret-stuff/x": "",
      ".gitignore": "secret-stuff\n",
    });
    expect(readdirSync(pages)).toEqual(
      ["CONVENTIONS", "DECISIONS", "GLOSSARY", "INDEX", "NEXT", "PROJECT", "STATE"].map(
        (name) => `${name}.md`,
      ),
    );
    expect(read("PROJECT.md")).toContain("**Goal:** Sells hats. A storefront for milliners.\n");
    expect(read("PROJECT.md")).toContain(
      "JavaScript with pnpm (`package.json`): hono\n- Rust (`billing/Cargo.toml`): serde",
    );
    expect(read("PROJECT.md")).toContain("`billing/` — Invoices and refunds.\n- `src/` — source code\n");
    expect(read("PROJECT.md")).toContain("**Architecture:** TBD");
    expect(read("PROJECT.md")).not.toContain("secret-stuff");
    expect(read("CONVENTIONS.md")).toMatch(/`pnpm run test` runs `vitest run`[^]*Biome/);
    expect(read("STATE.md")).toContain("Start the shop");
    expect(read("INDEX.md").match(/load when/g)).toHaveLength(6);
    expect(git(root, "status", "--porcelain")).not.toContain(".rookery");
  });

  test.each([
    [
      "pyproject.toml",
      '[project]\ndependencies = ["fastapi>=1"]\n[tool.ruff]',
      "Python (`pyproject.toml`): fastapi",
    ],
    [
      "go.mod",
      "module x/y\r\n\r\ngo 1.22\r\n\r\nrequire (\r\n\tgithub.com/a/b v1.0.0\r\n)\r\n",
      "Go 1.22 module x/y (`go.mod`): github.com/a/b",
    ],
    ["pom.xml", "<dependency><groupId>g</groupId><artifactId>guava</artifactId>", "Maven (`pom.xml`): guava"],
    ["Gemfile", 'gem "rails"', "Ruby (`Gemfile`): rails"],
    ["composer.json", '{"require":{"php":"8","slim/slim":"4"}}', "PHP (`composer.json`): slim/slim"],
    ["Shop.csproj", '<PackageReference Include="Dapper" />', "C# on .NET (`Shop.csproj`): Dapper"],
    ["package.json", '{"name":', "could not be read (`package.json`)"],
  ])("reads %s", async (name, text, expected) => {
    expect((await newProject({ [name]: text })).read("PROJECT.md")).toContain(expected);
  });

  test.each([
    ["# Shop\n\n## Install\n\nRun the installer.\n", "TBD"],
    ["## Installation\n\nRun the installer.\n", "TBD"],
    ["<h1>Shop</h1>\n\n## Building\n\nRun make.\n", "TBD"],
    ["Shop\n====\n\nBuilding\n--------\n\nRun make.\n", "TBD"],
    ["# Shop\n\n> **Warning**\n> Not ready.\n", "TBD"],
    ["# Shop\n\n> [!NOTE]\n> Not ready.\n\nNote taking for milliners.\n", "Note taking for milliners."],
    ["# Shop\n\n## Install\nRun it.\n\n## About\nSells hats.\n", "Sells hats."],
    ["====\nShop\n====\n\nSells hats.\n", "Sells hats."],
    ["# Shop\n\nSells \x1b[31mred\x1b[0m\0 hats.\n", "Sells red hats."],
  ])("takes as the goal of %j: %s", async (readme, goal) => {
    expect((await newProject({ "README.md": readme })).read("PROJECT.md")).toContain(`**Goal:** ${goal}\n`);
  });

  test("masks a secret that a script holds", async () => {
    const { read } = await newProject({
      "package.json": JSON.stringify({ scripts: { ship: "DEPLOY_TOKEN=abc123def456 ./ship" } }),
    });
    expect(read("CONVENTIONS.md")).toContain("DEPLOY_TOKEN=[masked] ./ship");
  });

  test("never overwrites, whatever the case of the name, and brings back what is missing", async () => {
    const { rookery, read, pages } = await newProject({ ".rookery/memory/state.md": "Mine\n" });
    rmSync(join(pages, "NEXT.md"));
    expect((await rookery.project.on()).created).toEqual(["NEXT.md"]);
    expect(read("state.md")).toBe("Mine\n");
    expect(readdirSync(pages)).not.toContain("STATE.md");
  });

  test("uses .shob/memory where it is, and only once asked", async () => {
    const { folder, human } = newHome();
    const root = repository(join(folder, "old"));
    put(root, { ".shob/memory/STATE.md": "# Current State\n\n**Working:** the kiln controller\n" });
    const rookery = await human({ cwd: root });
    expect(await texts(rookery, "kiln")).toEqual([]);
    expect((await rookery.project.on()).folder).toBe(join(root, ".shob/memory"));
    expect(await texts(rookery, "kiln")).toEqual(["the kiln controller"]);
    expect(existsSync(join(root, ".rookery"))).toBe(false);
    expect(git(root, "status", "--porcelain")).toBe("");
  });

  test("--track lets git see the pages, and other lines of the exclude file stay", async () => {
    const { rookery, root } = await newProject({ ".git/info/exclude": "*.log" });
    const exclude = () => readFileSync(join(root, ".git/info/exclude"), "utf8");
    await rookery.project.on();
    expect(exclude()).toBe("*.log\n/.rookery/memory\n");
    expect((await rookery.project.on({ track: true })).tracked).toBe(true);
    expect((await rookery.project.on()).tracked).toBe(true);
    expect((await rookery.project.on({ track: false })).tracked).toBe(false);
    await rookery.project.on({ track: true });
    expect(git(root, "status", "--porcelain")).toContain(".rookery/");
    git(root, "add", ".");
    git(root, "commit", "-m", "Pages");
    expect((await rookery.project.on({ track: false })).tracked).toBe(true);
    expect(exclude()).toBe("*.log\n");
  });

  test("in the home folder it says what to do", () => {
    const { exit, error } = newHome().json(["project", "on"]);
    expect([exit, error.message]).toEqual([2, expect.stringContaining("Go to the project")]);
  });
});

describe("checkouts", () => {
  test("a worktree shares the main checkout's pages, and removing it loses nothing", async () => {
    const { root, folder, human, pages, rookery, read } = await newProject();
    git(root, "worktree", "add", join(folder, "tree"));
    const there = await human({ cwd: join(folder, "tree") });
    expect((await there.project.on()).folder).toBe(pages);
    await there.pages.write("NEXT", "1. Glaze the teapots", { expectVersion: 1 });
    expect(readdirSync(join(folder, "tree"))).toEqual([".git"]);
    git(root, "worktree", "remove", join(folder, "tree"));
    expect(read("NEXT.md")).toBe("1. Glaze the teapots\n");
    expect(await texts(rookery, "teapots")).toHaveLength(1);
  });

  test("a second clone reads the first one's pages, and gets them as files when asked", async () => {
    const { root, folder, human, write, rookery } = await newProject();
    write("STATE.md", "The kiln works.\n");
    await rookery.brief();
    git(folder, "clone", root, "second");
    const there = await human({ cwd: join(folder, "second") });
    expect((await there.brief()).text).toMatch(/another checkout[^]*> The kiln works/);
    const { folder: copy } = await there.project.on();
    expect(readFileSync(join(copy, "STATE.md"), "utf8")).toBe("The kiln works.\n");
  });

  test("after git clean, status and the brief say so, and project on writes the pages back", async () => {
    const { root, write, rookery, read, cli, pages } = await newProject();
    write("STATE.md", "The kiln works.\n");
    write("topics/glazes.md", "Celadon.\n");
    write("old.md", "Outdated.\n");
    await rookery.remember({ text: "Fire on Mondays", kind: "decision" });
    await rookery.brief();
    rmSync(join(pages, "old.md"));
    await rookery.brief();
    const names = ["STATE.md", "INDEX.md", "DECISIONS.md", "topics/glazes.md"];
    const before = names.map(read);
    git(root, "clean", "-xfd");
    for (const command of [["brief"], ["project", "status"]])
      expect(cli(command, { cwd: root }).stdout).toMatch(
        /memory is gone.*`rookery project on` writes them back/,
      );
    expect((await rookery.project.on()).created).not.toContain("old.md");
    expect(names.map(read)).toEqual(before);
  });

  test("an emptied folder stops being found, and project on fills it as it was", async () => {
    const { pages, write, rookery, read } = await newProject();
    write("STATE.md", "The kiln works.\n");
    write("glazes.md", "Celadon.\n");
    await rookery.brief();
    for (const name of readdirSync(pages)) rmSync(join(pages, name));
    expect(await texts(rookery, "kiln")).toEqual([]);
    await rookery.project.on();
    expect(["STATE.md", "glazes.md"].map(read)).toEqual(["The kiln works.\n", "Celadon.\n"]);
  });

  test("two clones log only their own changes, and each writes from the version that it read", async () => {
    const { root, folder, human, write, rookery, read } = await newProject();
    git(folder, "clone", root, "second");
    const there = await human({ cwd: join(folder, "second") });
    const { folder: copy } = await there.project.on();
    const readInTurns = async () => {
      for (const clone of [rookery, there, rookery, there]) await clone.brief();
      return (await exported(rookery)).length;
    };
    write("STATE.md", "First\n");
    write("extra.md", "Only here\n");
    await readInTurns();
    expect((await there.pages.history("STATE")).items).toHaveLength(2);
    put(copy, { "STATE.md": "Second\n" });
    expect(await readInTurns()).toBe(await readInTurns());

    expect(await rookery.pages.show("STATE")).toMatchObject({ version: 2, text: "First\n" });
    expect(await rookery.pages.show("STATE", { version: 3 })).toMatchObject({ text: "Second\n" });
    await there.pages.write("STATE", "Second again", { expectVersion: 3 });
    await rookery.pages.write("STATE", "First again", { expectVersion: 2 });
    await expect(rookery.pages.write("STATE", "Late", { expectVersion: 2 })).rejects.toMatchObject({
      code: "stale_version",
    });
    expect(read("STATE.md")).toBe("First again\n");
  });

  test("project off hides the pages everywhere and leaves the files", async () => {
    const { write, rookery, read, human } = await newProject();
    write("STATE.md", "The kiln works.\n");
    expect((await rookery.project.off()).on).toBe(false);
    await rookery.remember({ text: "Fire on Mondays", kind: "decision" });
    expect(await texts(rookery, "kiln")).toEqual([]);
    expect(await texts(await human(), "kiln", { allProjects: true })).toEqual([]);
    expect((await rookery.brief()).text).not.toContain("kiln");
    await expect(rookery.pages.write("NEW", "x")).rejects.toMatchObject({ code: "wrong_state" });
    expect(read("DECISIONS.md")).not.toContain("Mondays");
    await rookery.project.on();
    expect(await texts(rookery, "kiln")).toEqual(["The kiln works."]);
  });
});

describe("project status", () => {
  test("names long pages, TBDs, an index at odds with the folder, and an old STATE", async () => {
    const { rookery, write, pages, root, read } = await newProject();
    expect(kinds(await rookery.project.status())).not.toContain("stale STATE.md");
    write("NEXT.md", "1. A step\n".repeat(80));
    write("topics/kilns.md", "# Kiln firing\n\nSlowly.\n");
    rmSync(join(pages, "GLOSSARY.md"));
    utimesSync(join(pages, "STATE.md"), new Date("2020-01-01"), new Date("2020-01-01"));
    git(root, "commit", "--allow-empty", "-m", "More");
    expect(kinds(await rookery.project.status())).toEqual(
      expect.arrayContaining([
        "long NEXT.md",
        "tbd STATE.md",
        "unlisted topics/kilns.md",
        "missing GLOSSARY.md",
        "stale STATE.md",
      ]),
    );
    expect(read("INDEX.md")).toMatch(/\n- topics\/kilns.md — Kiln firing · load when: .*Kiln firing\n$/);
    expect(kinds(await rookery.project.status())).not.toContain("unlisted topics/kilns.md");
  });

  test("a STATE that went into the latest commit is not old", async () => {
    const { rookery, pages, root } = await newProject();
    await rookery.project.on({ track: true });
    utimesSync(join(pages, "STATE.md"), new Date("2020-01-01"), new Date("2020-01-01"));
    git(root, "add", ".");
    git(root, "commit", "-m", "Pages");
    expect(kinds(await rookery.project.status())).not.toContain("stale STATE.md");
  });

  test("names each file that it will not read, and reads the rest", async () => {
    const { rookery, write, pages, folder } = await newProject();
    put(folder, { "private.txt": "zebra password" });
    symlinkSync(join(folder, "private.txt"), join(pages, "link.md"));
    symlinkSync(folder, join(pages, "out"));
    mkdirSync(join(pages, "a/b/c"), { recursive: true });
    write("wide.md", Buffer.from("\ufeffzebra", "utf16le"));
    write("huge.md", "zebra ".repeat(200_000));
    write("fine.md", "One zebra.");
    expect(kinds(await rookery.project.status()).filter((one) => one.startsWith("unreadable"))).toEqual(
      ["a/b/c/", "huge.md", "link.md", "wide.md"].map((name) => `unreadable ${name}`),
    );
    expect(await texts(rookery, "zebra")).toEqual(["One zebra."]);
    await expect(rookery.pages.write("link", "x")).rejects.toMatchObject({ code: "wrong_state" });
    await expect(rookery.pages.write("out/x", "x")).rejects.toMatchObject({ code: "forbidden" });
    await expect(rookery.pages.write("../x", "x")).rejects.toMatchObject({ code: "invalid_input" });
    expect(existsSync(join(folder, "x.md"))).toBe(false);
  });
});

describe("the brief", () => {
  test("always has STATE, NEXT and INDEX, and another page when the task fits it", async () => {
    const { rookery, write, pages } = await newProject();
    write("STATE.md", "## Pinned\nThe kiln works.\n");
    write("GLOSSARY.md", "- **bisque** — fired once\n");
    const { text } = await rookery.brief();
    expect(text).toMatch(/> ## Pinned\n> The kiln works.[^]*> 1. TBD[^]*> - GLOSSARY.md/);
    expect(text).toContain(pages);
    expect(text).not.toContain("bisque");
    expect((await rookery.brief({ query: "an unfamiliar abbreviation" })).text).toContain("> - **bisque**");
  });

  test("keeps both ends of a long page, and states the cut (fault 24)", async () => {
    const { rookery, write } = await newProject();
    write(
      "STATE.md",
      Array.from({ length: 400 }, (_, n) => `- Entry number ${n + 1} of the diary`).join("\n"),
    );
    const { text, tokens, omitted } = await rookery.brief();
    expect(text).toMatch(/number 1 of[^]*\(\d+ lines left out here: read STATE.md\)[^]*number 400 of/);
    expect(text).toContain("> 1. TBD");
    expect(tokens).toBeLessThanOrEqual(1500);
    expect(omitted).toContainEqual(expect.objectContaining({ section: "STATE.md", shortened: 1 }));
  });
});
