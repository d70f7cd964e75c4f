import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse as parseYaml, stringify as toYaml } from "yaml";
import { commandLine, wordsOf } from "../../../src/harnesses/setup/commands.js";
import { JSON5, JSONC } from "../../../src/harnesses/setup/formats/json.js";
import { TOML } from "../../../src/harnesses/setup/formats/toml.js";
import { YAML } from "../../../src/harnesses/setup/formats/yaml.js";
import { Settings } from "../../../src/harnesses/setup/settings.js";

const ENTRY = { command: `/My "Tools" (old)/it's $& #1: \\node`, args: ["/a/cli.cjs", "on", "--as"] };
const SERVER = ["mcp", "rookery"];

/** Adds, adds again, changes and removes, each from a fresh parse, as separate runs do. */
function cycle(format, original, { withHook = format !== TOML } = {}) {
  const first = new Settings("file", format, original);
  const hook = ["hooks", "Stop", first.list(["hooks", "Stop"]).length];
  const add = (settings) => {
    settings.set(SERVER, ENTRY);
    if (withHook) settings.set(hook, { command: "x y", timeout: 10 });
    return settings;
  };
  const { text: added, empties } = add(first);
  const again = add(new Settings("file", format, added, empties));
  const twice = again.text;
  again.set([...SERVER, "args"], ["/b/cli.cjs"]);
  again.set([...SERVER, "enabled"], true);
  const last = new Settings("file", format, again.text, again.empties);
  last.remove(SERVER);
  if (withHook) last.remove(hook);
  return { added, twice, removed: last.text };
}

const LAYOUTS = [
  ...[
    undefined,
    "",
    "\n",
    "{}",
    "{ }\n",
    "{\n}\n",
    "// only a note",
    "{\n  // nothing yet\n}\n",
    '{"a":1,"mcp":{},"hooks":{"Stop":[]}}',
    '{\n\t"a": 1, // one, or two\n\t"b": 2 // last\n}',
    '{\n  "mcp": { /* none, so far */ },\n  "hooks": {\n    "Stop": [\n      {"command": "z"},\n    ],\n  },\n}\n',
    '{ "url": "http://x/#y", "n": 12345678901234567890, "e": "\\u00e9😀" // why\n}',
    '{\n  "a": 1\n  , "b": 2 }',
  ].map((text) => [JSONC, text]),
  [
    JSON5,
    "// mine\n{\n  mcp: { other: { command: 'it\\'s', n: +.5, h: 0xff, }, },\n  agents: {}, // end\n}\n",
  ],
  ...[
    undefined,
    "",
    "# only a note",
    'model = "x"\n\n\n',
    "[mcp]\n",
    '[mcp.other]\ncommand = "a" # why\n\n[features]\nhooks = true\n# the end\n',
    'mcp = { other = { command = "a" } }\n[features]\n',
    "mcp = {}\n",
    'mcp.other.command = "a"\nbig = 9223372036854775807\nday = 2026-01-01\n',
    'text = """\n[mcp.rookery]\n"""\n[[list]]\na = 1\n[[list]]\na = 2',
  ].map((text) => [TOML, text]),
  ...[
    undefined,
    "",
    "# only a note\n",
    "---\n",
    "{}\n",
    "hooks: {}\nmcp: {} # none yet\nmodel: x",
    "mcp:\n  # other:\n  #   command: a\nhooks: null\n",
    "hooks:\n  Stop: []\nmcp: ~\n",
    "hooks:\n    Stop:\n    -   command: z # mine\n\n# about servers\nmcp:\n    other:\n        command: a\n",
    "mcp: {other: {command: a}}\nhooks: {Stop: [{command: z}]}\n",
    "---\nbase: &base\n  a: 1\nuse:\n  <<: *base\nprompt: |\n  one\n  mcp: two\n\n...\n",
    "model:\n  name:\n",
  ].map((text) => [YAML, text]),
];

describe.each([
  ["as it is", (text) => text],
  ["with CRLF and a byte order mark", (text) => text && `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("a file %s", (_name, saved) => {
  test.each(LAYOUTS.map(([format, text]) => [format.name, JSON.stringify(text), format, saved(text)]))(
    "%s %s takes an entry once, and returns to its bytes",
    (_format, _shown, format, original) => {
      const { added, twice, removed } = cycle(format, original);
      expect(new Settings("file", format, added).get(SERVER)).toEqual(ENTRY);
      expect(added.includes("\r\n") && /(?<!\r)\n/.test(added)).toBe(false);
      expect(twice).toBe(added);
      expect(removed).toBe(original);
    },
  );
});

const name = fc.oneof(fc.constantFrom("a", "b c", "d.e", "#", "//"), fc.stringMatching(/^[a-z]{1,4}x$/));
const text = fc.oneof(fc.constantFrom("// x", "a, b", "# c", "}", "one\ntwo", "é😀"), fc.string());
const leaf = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text, { maxLength: 2 }));
const record = (value) => fc.dictionary(name, value, { maxKeys: 3, noNullPrototype: true });
const data = fc
  .tuple(
    record(fc.oneof(leaf, record(leaf))),
    fc.record(
      {
        mcp: record(record(leaf)),
        hooks: fc.record({ Stop: fc.array(record(leaf), { maxLength: 2 }) }, { requiredKeys: [] }),
      },
      { requiredKeys: [] },
    ),
    record(leaf),
  )
  .map((parts) => JSON.parse(JSON.stringify(Object.assign({}, ...parts))));

test.each([
  ["JSON", JSONC, JSON.parse, (value, style) => JSON.stringify(value, null, ["", 2, 4, "\t"][style])],
  ["TOML", TOML, parseToml, (value) => toToml(value)],
  [
    "YAML",
    YAML,
    (source) => parseYaml(source, { version: "1.1" }),
    (value, style) =>
      toYaml(value, {
        version: "1.1",
        ...[{}, { indent: 4 }, { indentSeq: false }, { collectionStyle: "flow" }][style],
      }),
  ],
])(
  "any %s: other settings stay, twice equals once, and removal gives the bytes back",
  (_name, format, parse, write) => {
    fc.assert(
      fc.property(data, fc.nat(3), fc.boolean(), (value, style, crlf) => {
        const original = write(value, style).replaceAll("\n", crlf ? "\r\n" : "\n");
        const { added, twice, removed } = cycle(format, original);
        const { hooks: _hooks, ...others } = value;
        expect(parse(added)).toMatchObject({ ...others, mcp: { ...value.mcp, rookery: ENTRY } });
        expect(twice).toBe(added);
        expect(removed).toBe(original);
      }),
      { numRuns: 150 },
    );
  },
);

test.each([
  [
    JSONC,
    '{\n  "mcp": {\n    // mine\n    "rookery": {"a": 1}\n  }\n}',
    '{\n  "mcp": {\n    // mine\n  }\n}',
  ],
  [JSONC, '{"mcp": {"a": 1, // mine\n "rookery": 2, "b": 3}}', '{"mcp": {"a": 1, // mine\n  "b": 3}}'],
  [
    TOML,
    '[mcp.rookery]\na = 1\n\n# mine\n[x]\nb = 2\n\n[mcp.rookery.env]\nc = "3"\n',
    "\n# mine\n[x]\nb = 2\n",
  ],
  [YAML, "mcp:\n  rookery:\n    a: 1\n  # mine\n  other: 2\n", "mcp:\n  # mine\n  other: 2\n"],
])("removal keeps a comment that the user wrote beside the entry (%#)", (format, before, after) => {
  const settings = new Settings("file", format, before);
  settings.remove(SERVER);
  expect(settings.text).toBe(after);
});

test.each([
  [JSONC, '{"a": [1, ', /file is not valid JSON: .*left alone/],
  [JSONC, "[]", /does not hold an object/],
  [JSONC, '{"mcp": []}', /"mcp", which should be an object/],
  [TOML, "a = 1\nb = = 2\n", /not valid TOML: .*line 2/],
  [TOML, "[a]\n[a]\n", /not valid TOML/],
  [YAML, "a: 1\n\tb: [", /not valid YAML: .*line/],
  [YAML, "mcp: &shared\n  a: 1\ncopy: *shared\n", /Set "mcp.rookery" to .* by hand/],
  [YAML, "shared: &shared\n  a: 1\nmcp: *shared\n", /Set "mcp.rookery" to .* by hand/],
])("what cannot be edited safely is refused (%#)", (format, source, message) => {
  expect(() => new Settings("file", format, source).set(SERVER, ENTRY)).toThrow(message);
});

test("any words come back whole from a real shell, and show no $NAME to a harness", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "'",
      '"',
      "$",
      "$HOME",
      "${HOME}",
      "`id`",
      "\\",
      " ",
      "\n",
      "(old)",
      "*",
      "~",
      "#",
      "é😀",
    ),
    fc.string({ maxLength: 3 }),
  );
  const word = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 6 }), (words) => {
      const line = commandLine(["printf", "%s\\0", ...words]);
      expect(execFileSync("sh", ["-c", line], { encoding: "utf8" }).split("\0").slice(0, -1)).toEqual(words);
      expect(wordsOf(line).slice(2)).toEqual(words);
      expect(line).not.toMatch(/\$[\w{]/);
    }),
  );
});
