import type { FeatureTools } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";

export const TOOLS: FeatureTools = {
  tools: [
    {
      name: "brief",
      position: 1,
      description:
        "Read first: the user's profile, your inbox, pinned and due memories, project memory, and where work left off.",
      operation: "brief",
      listed: ["query", "budget"],
      call: async (service, args) => (await runUnchecked(service, "brief", args)).text,
    },
  ],
};
