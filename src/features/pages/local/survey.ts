import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { LIMITS } from "../../../core/limits.js";
import { withoutControls } from "../../../core/secrets/controls.js";
import { withoutPrivate } from "../../../core/secrets/private.js";
import { askGit } from "../../../machine/git.js";
import { branchOf, type Repository, repositoryTitle } from "../../../machine/repository.js";
import { linesOf } from "../rules/markdown.js";
import type { Survey } from "../rules/scaffold.js";
import { MANIFESTS, type Manifest } from "./manifests.js";
import { introductionOf } from "./readme.js";

const MOST = { manifests: 12, dependencies: 12, paths: 20, commands: 20, commits: 5 };

const CHECKERS: readonly (readonly [RegExp, string])[] = [
  [/^(?:\.eslintrc|eslint\.config)/, "ESLint"],
  [/^(?:\.prettierrc|prettier\.config)/, "Prettier"],
  [/^biome\.jsonc?$/, "Biome"],
  [/^\.oxlintrc/, "oxlint"],
  [/^\.?ruff\.toml$/, "Ruff"],
  [/^\.flake8$/, "Flake8"],
  [/^\.?mypy\.ini$/, "mypy"],
  [/^\.?rustfmt\.toml$/, "rustfmt"],
  [/^\.?clippy\.toml$/, "Clippy"],
  [/^\.golangci\./, "golangci-lint"],
  [/^\.rubocop\.yml$/, "RuboCop"],
  [/^\.clang-(?:format|tidy)$/, "Clang's tools"],
  [/^\.swiftlint\.yml$/, "SwiftLint"],
  [/^phpstan\.neon/, "PHPStan"],
  [/^\.pre-commit-config\.ya?ml$/, "pre-commit"],
  [/^\.editorconfig$/, "EditorConfig"],
];
const GUIDE = /^(?:AGENTS|CLAUDE|GEMINI|CONTRIBUTING)\.md$/i;
const README = /^readme(?:\.(?:md|markdown|rst|txt))?$/i;

/** Folders whose names mean the same nearly everywhere. */
const PURPOSES: readonly (readonly [RegExp, string])[] = [
  [/^(?:src|lib)$/, "source code"],
  [/^(?:tests?|spec|__tests__|e2e)$/, "tests"],
  [/^docs?$/, "documentation"],
  [/^scripts$/, "scripts"],
  [/^examples?$/, "examples"],
  [/^bench(?:marks?|es)?$/, "benchmarks"],
  [/^migrations$/, "database migrations"],
];
/** For a repository without a `.gitignore` yet. */
const GENERATED = /^(?:node_modules|vendor|venv|__pycache__|dist|build|target)$/;

/** Reads the top of a project, and the manifests one level down. */
export async function surveyOf(root: string, repository?: Repository): Promise<Survey> {
  const ask = async (args: readonly string[]): Promise<string | undefined> =>
    repository && askGit(root, args);
  const names = namesIn(root);
  const visible = names.filter(
    (name) => !name.startsWith(".") && !GENERATED.test(name) && lstatSync(join(root, name)).isDirectory(),
  );
  const ignored = linesOf(
    (await ask(["-c", "core.quotePath=false", "check-ignore", "--", ...visible.slice(0, 1000)])) ?? "",
  );
  const folders = visible.filter((name) => !ignored.includes(name)).slice(0, MOST.paths);
  const top = manifestsIn(root, "");
  const manifests = [...top, ...folders.flatMap((folder) => manifestsIn(root, `${folder}/`))].slice(
    0,
    MOST.manifests,
  );
  const log = await ask(["log", `-${MOST.commits}`, "--no-merges", "--format=%cs %s"]);
  const said = new Set([top.find(({ description }) => description)?.description, introductionIn(root)]);
  return {
    name: repository ? repositoryTitle(repository) : basename(root),
    goal: [...said]
      .filter(Boolean)
      .map((text) => text!.replace(/(?<=\w)$/, "."))
      .join(" "),
    stack: manifests.map(
      ({ file, language, dependencies = [] }) => `${language} (\`${file}\`)${listed(dependencies)}`,
    ),
    paths: folders.map((name) => ({
      path: `${name}/`,
      purpose: introductionIn(join(root, name)) ?? PURPOSES.find(([pattern]) => pattern.test(name))?.[1],
    })),
    commands: top.flatMap(({ commands = [] }) => commands).slice(0, MOST.commands),
    checkers: checkersOf(names, top),
    guides: names.filter((name) => GUIDE.test(name)),
    branch: repository && branchOf(repository),
    commits: linesOf(log ?? "").filter(Boolean),
  };
}

function checkersOf(names: readonly string[], manifests: readonly (Manifest & { file: string })[]): string[] {
  const found = [
    ...manifests.flatMap(({ file, checkers = [] }) => checkers.map((checker) => [checker, file] as const)),
    ...names.flatMap((file) =>
      CHECKERS.filter(([pattern]) => pattern.test(file)).map(([, checker]) => [checker, file] as const),
    ),
  ];
  return [
    ...new Map(found.map(([checker, file]) => [checker.toLowerCase(), `${checker} (\`${file}\`)`])).values(),
  ];
}

function listed(dependencies: readonly string[]): string {
  const more = dependencies.length - MOST.dependencies;
  const shown = dependencies.slice(0, MOST.dependencies).join(", ");
  return shown && `: ${shown}${more > 0 ? ` and ${more} more` : ""}`;
}

function manifestsIn(root: string, folder: string): (Manifest & { file: string })[] {
  const names = namesIn(join(root, folder));
  return MANIFESTS.flatMap(([pattern, read]) =>
    names
      .filter((name) => pattern.test(name))
      .map((name) => {
        const file = folder + name;
        try {
          return { file, ...read(textOf(join(root, file)), names) };
        } catch {
          return { file, language: "TBD: its manifest could not be read" };
        }
      }),
  );
}

function introductionIn(folder: string): string | undefined {
  const name = namesIn(folder).find((one) => README.test(one));
  return name === undefined
    ? undefined
    : introductionOf(withoutPrivate(withoutControls(textOf(join(folder, name)))));
}

/** Empty for a link, which may lead out of the repository, and for what is too large or cannot be read. */
function textOf(file: string): string {
  try {
    const stats = lstatSync(file);
    return stats.isFile() && stats.size <= LIMITS.pages.bytes
      ? new TextDecoder().decode(readFileSync(file))
      : "";
  } catch {
    return "";
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).toSorted();
  } catch {
    return [];
  }
}
