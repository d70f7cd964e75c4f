import { invalidField } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { anyText, choice, integer, phrase } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { PLAIN } from "../../engine/paint.js";
import type { FeatureTools } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { showPage, showPageWritten, showProject } from "./text.js";

const PAGE = {
  name: phrase("Such as STATE"),
  text: anyText("The whole new text", LIMITS.pages.bytes),
  expectVersion: integer("The version you read. Leave it out for a new page"),
  memory: choice("Switch project memory on or off instead", ["on", "off"]),
};

export const TOOLS: FeatureTools = {
  tools: [
    {
      name: "page",
      position: 6,
      description:
        "Project memory, if you cannot reach its files. Lists the pages, or reads or writes the one named.",
      operation: "page.write",
      switches: PAGE,
      async call(service, { memory, ...args }) {
        // Every field is checked here: a write whose text has the wrong name must not pass for a read.
        const { version, idempotencyKey: _, ...listed } = args;
        const { name, text, ...switched } = parseInput(PAGE, { memory, ...listed });
        if (switched.memory && text?.trim())
          throw invalidField("memory", 'cannot go with "text"', "Switch in one call, and write in another.");
        if (switched.memory) return showProject(await service.run(`project.${switched.memory}`), PLAIN);
        if (text?.trim()) return showPageWritten(await runUnchecked(service, "page.write", args));
        if (name === undefined) return showProject(await service.run("project.status"), PLAIN);
        return showPage(await runUnchecked(service, "page.show", { name, version }), PLAIN);
      },
    },
  ],
};
