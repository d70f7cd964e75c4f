import type { AST } from "toml-eslint-parser";
import { isPlainObject } from "../../../core/objects.js";
import { getStaticTOMLValue, parseTOML } from "../libraries.js";
import { appendItem, type Brackets, removeItem } from "./brackets.js";
import {
  appendLines,
  type Format,
  insertLines,
  keepingLast,
  lineStart,
  type Path,
  removeLines,
  splice,
} from "./format.js";

interface Statement {
  /** From the root. */
  readonly path: Path;
  readonly node: AST.TOMLTable | AST.TOMLKeyValue;
}

const treeOf = keepingLast((text) => parseTOML(text, { tomlVersion: "1.1" }));

export const TOML: Format = {
  name: "TOML",
  parse: (text) => getStaticTOMLValue(treeOf(text)),
  add(text, parent, key, value) {
    const statements = statementsOf(text);
    const home = statements.find(({ path }) => isAt(path, parent))?.node;
    if (home?.type === "TOMLKeyValue") {
      return appendItem(text, bracketsOf(home.value as AST.TOMLInlineTable), () => pair([key], value));
    }
    if (isPlainObject(value)) {
      return appendLines(text, [...(text === "" ? [] : [""]), ...table([...parent, key], value)]);
    }
    if (home) return insertLines(text, home.range[1], [pair([key], value)]);
    // The table has no header: it is made of dotted keys, so the new key is dotted too.
    const sibling = statements.findLast(({ path }) => isWithin(path, parent))!;
    const depth = sibling.path.length - sibling.node.key.keys.length;
    return insertLines(text, sibling.node.range[1], [pair([...parent.slice(depth), key], value)]);
  },
  replace: (text, path, value) => splice(text, TOML.locate(text, path)!, inline(value)),
  remove(text, target) {
    const found = statementsOf(text).findLast(({ path }) => isWithin(path, target));
    return found ? TOML.remove(without(text, found.node), target) : text;
  },
  locate(text, target) {
    const node = statementsOf(text).find(({ path }) => isAt(path, target))?.node;
    return node?.type === "TOMLKeyValue" ? node.value.range : undefined;
  },
};

function statementsOf(text: string): Statement[] {
  const walk = (node: Statement["node"], parent: Path): Statement[] => {
    const path = node.type === "TOMLTable" ? node.resolvedKey : [...parent, ...getStaticTOMLValue(node.key)];
    const holder = node.type === "TOMLTable" ? node : node.value;
    return [{ path, node }, ...("body" in holder ? holder.body : []).flatMap((child) => walk(child, path))];
  };
  return treeOf(text).body[0].body.flatMap((node) => walk(node, []));
}

function without(text: string, node: Statement["node"]): string {
  const { parent, range } = node;
  if (parent.type === "TOMLInlineTable") {
    return removeItem(text, bracketsOf(parent), parent.body.indexOf(node as AST.TOMLKeyValue));
  }
  // A table goes with the blank line that was put above it.
  const start = lineStart(text, range[0]);
  const blank = node.type === "TOMLTable" ? /(?<=\n|^)\r?\n$/.exec(text.slice(0, start)) : null;
  return removeLines(text, [blank?.index ?? start, range[1]]);
}

function isWithin(path: Path, ancestor: Path): boolean {
  return ancestor.every((key, index) => path[index] === key);
}

function isAt(path: Path, target: Path): boolean {
  return path.length === target.length && isWithin(path, target);
}

function bracketsOf({ range, body }: AST.TOMLInlineTable): Brackets {
  return { span: range, items: body.map((item) => item.range) };
}

function table(path: Path, value: Record<string, unknown>): string[] {
  const entries = Object.entries(value);
  const [key, only] = entries.length === 1 ? entries[0]! : [];
  if (key !== undefined && isPlainObject(only)) return table([...path, key], only);
  return [`[${dotted(path)}]`, ...entries.map(([name, member]) => pair([name], member))];
}

function dotted(path: Path): string {
  return path.map((key) => (/^[\w-]+$/.test(String(key)) ? key : inline(key))).join(".");
}

function pair(path: Path, value: unknown): string {
  return `${dotted(path)} = ${inline(value)}`;
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isPlainObject(value)) return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  return `{ ${Object.entries(value)
    .map(([key, member]) => pair([key], member))
    .join(", ")} }`;
}
