import { oneLine } from "../../../core/text.js";
import { boundsOf, sectionOf } from "./persona.js";

/** A file that a persona names, from the folder that the persona lies in. */
export interface Named {
  readonly kind: "script" | "reference";
  readonly name: string;
  readonly purpose?: string;
  /** How to call it, in that folder. */
  readonly invoke?: string;
}

const TABLE_HEAD = ["| Script | Purpose | Invoke |", "| --- | --- | --- |"];
const MENTION = /(?<=[`(])(?:\.\/)?((?:references|scripts)\/[^\s`()]+\.\w+)(?=[`)\s])/g;

export const RUNNERS = { py: "python3", sh: "sh", mjs: "node" } as const;
export type Language = keyof typeof RUNNERS;

/** The scripts in its table, then any other script or reference that its text names. */
export function resourcesOf(text: string): Named[] {
  const named = new Map<string, Named>();
  const rows = (sectionOf(text, "Scripts") ?? []).filter(isRow).map(cellsOf);
  for (const [script = "", purpose, invoke] of rows) {
    const name = script.replace(/^\[[^\]]*\]\((.*)\)$/, "$1").replace(/^\.\//, "");
    if (/\S[./][\p{L}\p{N}_]/u.test(name) && !/^n\/a$/i.test(name))
      named.set(name, { kind: "script", name, purpose, invoke });
  }
  for (const [, name = ""] of text.matchAll(MENTION))
    if (!named.has(name))
      named.set(name, { kind: name.startsWith("scripts/") ? "script" : "reference", name });
  return [...named.values()];
}

/** The file with one more row, and every other byte as it was. */
export function withScript(source: string, { name, purpose = "", invoke }: Named): string {
  const ending = /\r\n?|\n/.exec(source)?.[0] ?? "\n";
  const lines = source.split(/(?<=\n|\r(?!\n))/);
  const row = `| \`${name}\` | ${oneLine(purpose).replaceAll("|", "\\|")} | \`${invoke}\` |`;
  const [start, end] = boundsOf(lines, "Scripts") ?? [];
  const last = lines.findLastIndex(
    (line, index) => start !== undefined && index > start && index < end! && isRow(line),
  );
  const insert = (at: number, added: readonly string[]): string => {
    const unended = /[\r\n]$/.test(lines[at - 1] ?? "\n") ? [] : [""];
    return lines.toSpliced(at, 0, ...[...unended, ...added].map((line) => line + ending)).join("");
  };
  if (last >= 0) return insert(last + 1, [row]);
  if (start !== undefined) return insert(start + 1, ["", ...TABLE_HEAD, row, ""]);
  const section = ["## Scripts", "", ...TABLE_HEAD, row];
  const [patterns] = boundsOf(lines, "Learned Patterns") ?? [];
  return patterns === undefined ? insert(lines.length, ["", ...section]) : insert(patterns, [...section, ""]);
}

/** It explains itself with --help, and fails until someone has written the rest. */
export function scriptFor(language: Language, name: string, purpose: string): string {
  const help = `Usage: ${name} [--help]\n\n${oneLine(purpose)}`;
  const [quoted, unwritten] = [JSON.stringify(help), JSON.stringify(`${name} is not written yet.`)];
  const lines = {
    py: [
      "#!/usr/bin/env python3",
      "import sys",
      "",
      `HELP = ${quoted}`,
      "",
      'if "--help" in sys.argv[1:]:',
      "    print(HELP)",
      "    sys.exit(0)",
      "",
      `sys.exit(${unwritten})`,
    ],
    sh: [
      "#!/bin/sh",
      "set -eu",
      "",
      'if [ "${1:-}" = --help ]; then',
      "  cat <<'END OF HELP.'",
      help.replace(/^END OF HELP\.$/m, " $&"),
      "END OF HELP.",
      "  exit 0",
      "fi",
      "",
      `echo ${unwritten} >&2`,
      "exit 1",
    ],
    mjs: [
      "#!/usr/bin/env node",
      `const HELP = ${quoted};`,
      "",
      'if (process.argv.includes("--help")) {',
      "  console.log(HELP);",
      "  process.exit(0);",
      "}",
      "",
      `throw new Error(${unwritten});`,
    ],
  }[language];
  return `${lines.join("\n")}\n`;
}

function isRow(line: string): boolean {
  return line.trimStart().startsWith("|");
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .split(/(?<!\\)\|/)
    .slice(1)
    .map((cell) => oneLine(cell.replaceAll("\\|", "|")).replace(/^`(.*)`$/, "$1"));
}
