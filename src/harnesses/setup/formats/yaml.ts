import type { Pair, YAMLMap, YAMLSeq } from "yaml";
import { isCollection, isMap, isNode, isPair, isScalar, parseDocument, toYaml } from "../libraries.js";
import { appendItem, type Brackets, removeItem } from "./brackets.js";
import {
  appendLines,
  type Format,
  insertLines,
  keepingLast,
  lineEnd,
  lineStart,
  type Path,
  removeLines,
  type SettingsKey,
  type Span,
  splice,
} from "./format.js";

type Collection = YAMLMap | YAMLSeq;

/** Hermes reads YAML 1.1, where words such as `on` need quotes. */
const STYLE = { version: "1.1", lineWidth: 0, blockQuote: false, aliasDuplicateObjects: false } as const;

const documentOf = keepingLast((text) => {
  const document = parseDocument(text, { merge: true, logLevel: "error" });
  const [error] = document.errors;
  if (error) throw new Error(error.message.split(":\n")[0]);
  return document;
});

export const YAML: Format = {
  name: "YAML",
  parse: (text) => documentOf(text).toJS() ?? {},
  add(text, parent, key, value) {
    const node = nodeAt(text, parent);
    const added = typeof key === "string" ? { [key]: value } : [value];
    const lines = (column: number): string[] =>
      toYaml(added, STYLE)
        .trimEnd()
        .split("\n")
        .map((line) => " ".repeat(column) + line);
    const outer = parent.length > 0 ? (nodeAt(text, parent.slice(0, -1)) as Collection) : undefined;

    if (isCollection(node) && (node.items.length > 0 || outer?.flow)) {
      if (node.flow) return appendItem(text, bracketsOf(node), () => JSON.stringify(added).slice(1, -1));
      return insertLines(text, endOf(text, node), lines(columnOf(text, node)));
    }
    // It reads `{}`, `[]`, `null` or nothing, and becomes a block.
    const [start, end] = isNode(node) ? node.range! : [0, 0];
    const from = start === end ? start : text.slice(0, start).replace(/ +$/, "").length;
    const bare = splice(text, [from, end]);
    return outer ? insertLines(bare, from, lines(columnOf(text, outer) + 2)) : appendLines(bare, lines(0));
  },
  replace: (text, path, value) => splice(text, afterColon(text, path), ` ${JSON.stringify(value)}`),
  remove(text, path) {
    const parent = nodeAt(text, path.slice(0, -1)) as Collection;
    const index = indexOf(parent, path.at(-1)!);
    if (parent.flow) return removeItem(text, bracketsOf(parent), index);
    const item = parent.items[index];
    const start = isPair(item) ? startOf(item) : text.lastIndexOf("-", startOf(item) - 1);
    return removeLines(text, [start, endOf(text, item)]);
  },
  locate(text, path) {
    const [start, end] = afterColon(text, path);
    return [start, (nodeAt(text, path.slice(0, -1)) as Collection).flow ? end : lineEnd(text, end)];
  },
};

function nodeAt(text: string, path: Path): unknown {
  return path.length === 0 ? documentOf(text).contents : documentOf(text).getIn(path, true);
}

function indexOf(parent: Collection, key: SettingsKey): number {
  return isMap(parent)
    ? parent.items.findIndex((item) => isScalar(item.key) && item.key.value === key)
    : Number(key);
}

function afterColon(text: string, path: Path): Span {
  const parent = nodeAt(text, path.slice(0, -1)) as Collection;
  const pair = parent.items[indexOf(parent, path.at(-1)!)] as Pair;
  const start = text.indexOf(":", rangeOf(pair.key)[1]) + 1;
  return [start, Math.max(start, endOf(text, pair))];
}

function rangeOf(node: unknown): Span {
  const [start, end] = (node as Collection).range!;
  return [start, end];
}

function startOf(item: unknown): number {
  return rangeOf(isPair(item) ? item.key : item)[0];
}

/** The end of the last value inside. A block's own range runs on over the comments below it. */
function endOf(text: string, item: unknown): number {
  if (isPair(item)) return endOf(text, item.value ?? item.key);
  if (isCollection(item) && !item.flow) return endOf(text, item.items.at(-1));
  return text.slice(0, rangeOf(item)[1]).replace(/\r?\n$/, "").length;
}

function columnOf(text: string, block: Collection): number {
  const start = isMap(block) ? startOf(block.items[0]) : rangeOf(block)[0];
  return start - lineStart(text, start);
}

function bracketsOf(flow: Collection): Brackets {
  const spanOf = (item: unknown): Span => [
    startOf(item),
    rangeOf(isPair(item) ? (item.value ?? item.key) : item)[1],
  ];
  return { span: rangeOf(flow), items: flow.items.map(spanOf) };
}
