import { normalized } from "../../../../../core/text.js";
import { EVERY_PERSONA } from "../../../../memory/index.js";
import { KEEPER, RESEARCHER, readPersona } from "../../../../personas/index.js";
import type { Entry } from "../../entry.js";
import { textOf } from "../../files.js";
import type { SourceFile } from "../../source.js";
import { ignored, labelsOf } from "../../values.js";
import { type SynapsePattern, takePatterns } from "./patterns.js";

/** The agents that come with the tool, and the built-in personas that do their jobs here. */
const SHIPPED = new Map([
  ["domain-researcher", RESEARCHER],
  ["memory-agent", KEEPER],
]);
const EXAMPLES = /(?:ML for Business Users|Assuming Technical Expertise|Solutioning Before Understanding)$/;

/** A pattern leaves the persona's text as it becomes a memory, so that forgetting it is the end of it. */
export async function* agentEntries(file: SourceFile): AsyncGenerator<Entry> {
  const { patterns, rest } = takePatterns(await textOf(file), "Learned Patterns");
  const { id } = readPersona(rest, file.name);
  const builtIn = SHIPPED.get(id);
  if (builtIn) yield ignored(file.name, "It comes with Synapse, and a built-in persona does its job.");
  else yield { type: "persona", place: file.name, source: rest, folder: "" };
  for (const pattern of patterns) yield memoryOf(pattern, file, id, builtIn ?? id);
}

export async function* globalPatterns(file: SourceFile): AsyncGenerator<Entry> {
  for (const pattern of takePatterns(await textOf(file), "Global Learned Patterns").patterns) {
    const entry = memoryOf(pattern, file, "professor-synapse", EVERY_PERSONA);
    yield EXAMPLES.test(pattern.title ?? "")
      ? ignored(entry.place, "It is one of the examples that come with Synapse.")
      : entry;
  }
}

function memoryOf(pattern: SynapsePattern, file: SourceFile, agent: string, persona: string): Entry {
  const { line, kind, title, text, triggers } = pattern;
  return {
    type: "memory",
    place: `${file.name}, line ${line}`,
    key: [agent, kind, title ?? null, normalized(text.replace(/\s+/g, " "))],
    author: { kind: "agent", id: agent },
    at: file.modifiedAt,
    fields: { text, kind, title, tags: labelsOf(triggers), persona },
  };
}
