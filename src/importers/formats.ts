import type { Importer } from "./entry.js";
import { learned } from "./learned.js";
import { rows } from "./tables/rows.js";

/** Every format. The first that recognises a source reads it, and the general ones come last. */
export const IMPORTERS: readonly Importer[] = [
  // Rookery's own
  learned,

  // Other tools' stores

  // Conversations

  // Markdown

  // Tables
  rows,
];
