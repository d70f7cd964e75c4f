import { chatgpt } from "./conversations/chatgpt.js";
import { claudeAi } from "./conversations/claude-ai.js";
import type { Importer } from "./entry.js";
import { learned } from "./learned.js";
import { claudeMemory } from "./markdown/claude-memory.js";
import { hermes } from "./markdown/hermes.js";
import { letta } from "./markdown/letta.js";
import { openclaw } from "./markdown/openclaw.js";
import { memoryBank, shob } from "./markdown/pages.js";
import { basicMemory, markdown, obsidian } from "./markdown/vaults.js";
import { rookery } from "./rookery.js";
import { beads } from "./stores/beads/index.js";
import { claudeMem } from "./stores/claude-mem.js";
import { engram } from "./stores/engram.js";
import { mem0 } from "./stores/mem0.js";
import { serverMemory } from "./stores/server-memory.js";
import { synapse } from "./stores/synapse/index.js";
import { synomem } from "./stores/synomem/index.js";
import { rows } from "./tables/rows.js";

/**
 * Every format. The first that recognises a source reads it, and the general ones come last.
 * `transcripts` are the harnesses' own, each of which lives in its harness's folder.
 */
export const allFormats = (transcripts: readonly Importer[]): readonly Importer[] => [
  // Rookery's own
  rookery,
  learned,

  // Other tools' stores
  synapse,
  synomem,
  serverMemory,
  mem0,
  claudeMem,
  engram,
  beads,

  // Conversations
  ...transcripts,
  chatgpt,
  claudeAi,

  // Markdown
  shob,
  memoryBank,
  letta,
  hermes,
  openclaw,
  claudeMemory,
  basicMemory,
  obsidian,
  markdown,

  // Tables
  rows,
];
