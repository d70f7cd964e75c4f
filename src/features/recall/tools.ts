import { PLAIN } from "../../engine/paint.js";
import type { FeatureTools } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { showHits } from "./text.js";

export const TOOLS: FeatureTools = {
  tools: [
    {
      name: "recall",
      position: 2,
      description: "Search what any agent has remembered. Gives what is true now, best first.",
      operation: "recall",
      listed: ["query", "limit", "kind", "agent", "tags", "since", "asOf", "allProjects"],
      call: async (service, args) => showHits(await runUnchecked(service, "recall", args), PLAIN),
    },
  ],
};
