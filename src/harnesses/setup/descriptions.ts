import { claude } from "../claude/setup.js";
import { codex } from "../codex/setup.js";
import { cursor } from "../cursor/setup.js";
import { gemini } from "../gemini/setup.js";
import { grok } from "../grok/setup.js";
import { hermes } from "../hermes/setup.js";
import type { Harness } from "../hook/harnesses.js";
import { letta } from "../letta/setup.js";
import { openclaw } from "../openclaw/setup.js";
import { opencode } from "../opencode/setup.js";
import { commandFor } from "./commands.js";
import type { Installation } from "./installation.js";
import type { Description } from "./parts.js";

const DESCRIPTIONS = { claude, codex, gemini, opencode, cursor, openclaw, hermes, grok, letta };

export function describe(harness: Harness, installation: Installation): Description {
  const [command, ...args] = commandFor("server", harness, installation);
  return DESCRIPTIONS[harness]({ command: command!, args });
}
