import type { Harness } from "../hooks/harnesses.js";
import { commandFor } from "./commands.js";
import { claude } from "./harnesses/claude.js";
import { codex } from "./harnesses/codex.js";
import { cursor } from "./harnesses/cursor.js";
import { gemini } from "./harnesses/gemini.js";
import { grok } from "./harnesses/grok.js";
import { hermes } from "./harnesses/hermes.js";
import { letta } from "./harnesses/letta.js";
import { openclaw } from "./harnesses/openclaw.js";
import { opencode } from "./harnesses/opencode.js";
import type { Installation } from "./installation.js";
import type { Description } from "./parts.js";

const DESCRIPTIONS = { claude, codex, gemini, opencode, cursor, openclaw, hermes, grok, letta };

export function describe(harness: Harness, installation: Installation): Description {
  const [command, ...args] = commandFor("server", harness, installation);
  return DESCRIPTIONS[harness]({ command: command!, args });
}
