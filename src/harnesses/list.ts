import { claude } from "./claude/harness.js";
import { codex } from "./codex/harness.js";
import { cursor } from "./cursor/harness.js";
import { gemini } from "./gemini/harness.js";
import { grok } from "./grok/harness.js";
import type { Harness } from "./harness.js";
import { hermes } from "./hermes/harness.js";
import { letta } from "./letta/harness.js";
import { openclaw } from "./openclaw/harness.js";
import { opencode } from "./opencode/harness.js";

/** Every harness, in the order in which they are shown. */
export const HARNESSES: readonly Harness[] = [
  claude,
  codex,
  gemini,
  opencode,
  cursor,
  openclaw,
  hermes,
  grok,
  letta,
];

export const HARNESS_NAMES = HARNESSES.map(({ name }) => name);

/** In the order in which they are looked for. */
export const HARNESSES_BY_RANK = HARNESSES.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0));

export function harnessNamed(typed: string): Harness | undefined {
  const wanted = typed.trim().toLowerCase();
  return HARNESSES.find(({ name, aliases }) => name === wanted || aliases?.includes(wanted));
}
