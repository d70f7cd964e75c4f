import { action, type FeatureTools } from "../../engine/tool.js";
import { showAgents, showTally } from "./text.js";

export const TOOLS: FeatureTools = {
  actions: {
    inbox: {
      agents: action("agent.list", showAgents),
      tally: action("kudos.tally", showTally),
    },
  },
};
