import type { ElementNode, MemberNode, ValueNode } from "@humanwhocodes/momoa";
import { evaluateJson, parseJson } from "../libraries.js";
import { appendItem, type Brackets, removeItem } from "./brackets.js";
import {
  appendLines,
  type Format,
  indentAt,
  keepingLast,
  lineBreakOf,
  type Path,
  type SettingsKey,
  type Span,
  splice,
} from "./format.js";

type Child = MemberNode | ElementNode;

/** With comments and trailing commas. */
export const JSONC = jsonFormat("JSON", "jsonc");
export const JSON5 = jsonFormat("JSON5", "json5");

function jsonFormat(name: string, mode: "jsonc" | "json5"): Format {
  const rootOf = keepingLast((text) => parsed(text, mode));
  const nodeAt = (text: string, path: Path): ValueNode =>
    path.reduce<ValueNode>((node, key) => childrenOf(node)[indexOf(node, key)]!.value, rootOf(text));

  return {
    name,
    parse: (text) => (holdsNoValue(text) ? {} : evaluateJson(rootOf(text))),
    add(given, parent, key, value) {
      const text = holdsNoValue(given) ? appendLines(given, ["{}"]) : given;
      const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
      const minified = parent.length > 0 && !text.trim().includes("\n");
      return appendItem(
        text,
        bracketsOf(nodeAt(text, parent)),
        (indent) => label + written(text, value, indent),
        minified ? undefined : stepOf(text),
      );
    },
    replace(text, path, value) {
      const span = spanOf(nodeAt(text, path));
      const indent = text.slice(...span).includes("\n") ? indentAt(text, span[0]) : undefined;
      return splice(text, span, written(text, value, indent));
    },
    remove(text, path) {
      const parent = nodeAt(text, path.slice(0, -1));
      return removeItem(text, bracketsOf(parent), indexOf(parent, path.at(-1)!));
    },
    locate: (text, path) => spanOf(nodeAt(text, path)),
  };
}

function parsed(text: string, mode: "jsonc" | "json5"): ValueNode {
  const parse = (source: string): ValueNode =>
    parseJson(source, { mode, ranges: true, allowTrailingCommas: true }).body;
  try {
    return parse(text);
  } catch (cause) {
    // The parser puts an early end at the start, or at the last token. A stray character on a line
    // after the text is only reached if nothing before it is wrong.
    if (lineOfError(() => parse(`${text}\n#`)) <= text.split("\n").length) throw cause;
    throw new Error(`it is cut off at line ${text.trimEnd().split("\n").length}`, { cause });
  }
}

function lineOfError(parse: () => unknown): number {
  try {
    parse();
    return 0;
  } catch (error) {
    return (error as { line?: number }).line ?? 0;
  }
}

function holdsNoValue(text: string): boolean {
  return !/^\s*[{[]/.test(text) && text.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "").trim() === "";
}

function childrenOf(node: ValueNode): readonly Child[] {
  return node.type === "Object" ? node.members : node.type === "Array" ? node.elements : [];
}

/** Of two equal keys the last counts, as in `JSON.parse`. */
function indexOf(node: ValueNode, key: SettingsKey): number {
  if (node.type !== "Object") return Number(key);
  return node.members.findLastIndex(({ name }) => (name.type === "String" ? name.value : name.name) === key);
}

function spanOf(node: ValueNode | Child): Span {
  const { start, end } = (node.type === "Element" ? node.value : node).loc;
  return [start.offset, end.offset];
}

function bracketsOf(node: ValueNode): Brackets {
  return { span: spanOf(node), items: childrenOf(node).map(spanOf) };
}

function stepOf(text: string): string {
  return /^[ \t]+(?=["'\w])/m.exec(text)?.[0] ?? "  ";
}

function written(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, stepOf(text)).replaceAll("\n", lineBreakOf(text) + indent);
}
