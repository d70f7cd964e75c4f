import { isPlainObject } from "../../../core/objects.js";
import { parseToml } from "../../../machine/libraries.js";
import type { Survey } from "../rules/scaffold.js";

/** What one manifest says. */
export interface Manifest {
  readonly language: string;
  readonly description?: string;
  readonly dependencies?: readonly string[];
  readonly commands?: Survey["commands"];
  /** Linters and formatters that it has settings for. */
  readonly checkers?: readonly string[];
}

/** `names` are those of all the files beside it. */
type Reader = (text: string, names: readonly string[]) => Manifest;

const NODE_LOCKS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const PYTHON_CHECKERS = ["ruff", "black", "mypy", "pyright", "isort", "pylint"];

/** The manifests of the common languages, by their file names. A reader may throw on a malformed one. */
export const MANIFESTS: readonly (readonly [RegExp, Reader])[] = [
  [/^package\.json$/, node],
  [/^pyproject\.toml$/, python],
  [/^requirements\.txt$/, (text) => ({ language: "Python", dependencies: all(text, /^([a-z][\w.-]*)/gim) })],
  [/^setup\.py$/, () => ({ language: "Python" })],
  [/^Cargo\.toml$/, rust],
  [
    /^go\.mod$/,
    (text) => ({
      language: [
        "Go",
        ...all(text, /^go (\S+)/gm),
        ...all(text, /^module (\S+)/gm).map((name) => `module ${name}`),
      ].join(" "),
      dependencies: all(text, /^(?:require)?[ \t]+(\S+) v\S+[ \t\r]*$/gm),
      commands: [{ command: "go test ./..." }],
    }),
  ],
  [
    /^pom\.xml$/,
    (text) => ({
      language: "Java with Maven",
      description: all(text, /<description>([^<]*)</g)[0],
      dependencies: all(text, /<dependency>\s*<groupId>[^<]*<\/groupId>\s*<artifactId>([^<]*)</g),
      commands: [{ command: "mvn test" }],
    }),
  ],
  [
    /^build\.gradle(?:\.kts)?$/,
    (text) => ({
      language: `${/kotlin/.test(text) ? "Kotlin" : "Java"} with Gradle`,
      dependencies: all(text, /(?:implementation|api)[ (]["'][\w.-]+:([\w.-]+)/g),
    }),
  ],
  [/^Gemfile$/, (text) => ({ language: "Ruby", dependencies: all(text, /^[ \t]*gem ["']([^"']+)/gm) })],
  [/^composer\.json$/, php],
  [
    /\.csproj$/,
    (text) => ({ language: "C# on .NET", dependencies: all(text, /<PackageReference Include="([^"]+)/g) }),
  ],
  [/\.slnx?$/, () => ({ language: ".NET", commands: [{ command: "dotnet test" }] })],
  [/^mix\.exs$/, (text) => ({ language: "Elixir", dependencies: all(text, /\{:(\w+), "/g) })],
  [/^Package\.swift$/, () => ({ language: "Swift" })],
  [/^pubspec\.yaml$/, (text) => ({ language: /sdk: flutter/.test(text) ? "Dart with Flutter" : "Dart" })],
  [/^deno\.jsonc?$/, () => ({ language: "TypeScript on Deno" })],
  [
    /^CMakeLists\.txt$/,
    (text) => ({ language: "C or C++ with CMake", dependencies: all(text, /find_package\((\w+)/g) }),
  ],
  [/^Dockerfile$/, (text) => ({ language: "Docker", dependencies: all(text, /^FROM (?:--\S+ )?(\S+)/gim) })],
  [/^(?:GNUm|M|m)akefile$/, (text) => targets("make", text)],
  [/^[Jj]ustfile$/, (text) => targets("just", text)],
];

function node(text: string, names: readonly string[]): Manifest {
  const manifest = table(JSON.parse(text));
  const tools = table(manifest.devDependencies);
  const declared = words(manifest.packageManager)?.split("@")[0];
  const manager = declared ?? Object.entries(NODE_LOCKS).find(([lock]) => names.includes(lock))?.[1] ?? "npm";
  const typed = "typescript" in tools || names.includes("tsconfig.json");
  return {
    language: `${typed ? "TypeScript" : "JavaScript"} with ${manager}`,
    description: words(manifest.description),
    dependencies: Object.keys({ ...table(manifest.dependencies), ...tools }).filter(
      (name) => !name.startsWith("@types/"),
    ),
    commands: scripts(`${manager} run`, manifest.scripts),
    checkers: ["eslint", "prettier", "xo", "standard"].filter((name) => name in tools),
  };
}

function python(text: string): Manifest {
  const manifest = parseToml(text);
  const [project, tool] = [table(manifest.project), table(manifest.tool)];
  const poetry = table(tool.poetry);
  const required = Array.isArray(project.dependencies) ? project.dependencies.join("\n") : "";
  return {
    language: `Python ${words(project["requires-python"]) ?? ""}`.trim(),
    description: words(project.description ?? poetry.description),
    dependencies: [
      ...all(required, /^([\w.-]+)/gm),
      ...Object.keys(table(poetry.dependencies)).filter((name) => name !== "python"),
    ],
    commands: [
      ...("pytest" in tool ? [{ command: "pytest" }] : []),
      ...scripts("", project.scripts ?? poetry.scripts),
    ],
    checkers: PYTHON_CHECKERS.filter((name) => name in tool),
  };
}

function rust(text: string): Manifest {
  const manifest = parseToml(text);
  return {
    language: "Rust",
    description: words(table(manifest.package).description),
    dependencies: Object.keys(table(manifest.dependencies ?? table(manifest.workspace).dependencies)),
    commands: [{ command: "cargo test" }],
  };
}

function php(text: string): Manifest {
  const manifest = table(JSON.parse(text));
  return {
    language: "PHP",
    description: words(manifest.description),
    dependencies: Object.keys(table(manifest.require)).filter((name) => name !== "php"),
    commands: scripts("composer", manifest.scripts),
  };
}

function targets(runner: string, text: string): Manifest {
  const names = new Set(all(text, /^([a-z][\w-]*)[ \t]*:(?!=)/gim));
  return { language: runner, commands: [...names].map((name) => ({ command: `${runner} ${name}` })) };
}

function scripts(runner: string, value: unknown): Survey["commands"] {
  return Object.entries(table(value)).map(([name, runs]) => ({
    command: `${runner} ${name}`.trim(),
    runs: words(runs),
  }));
}

function all(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1]!);
}

function table(value: unknown): Record<string, unknown> {
  return isPlainObject(value) ? value : {};
}

function words(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value : undefined;
}
