import { action, type FeatureTools } from "../../engine/tool.js";
import { showOutcome } from "../records/index.js";
import { showMerged, showScan } from "./text.js";

export const TOOLS: FeatureTools = {
  actions: {
    revise: {
      reconfirm: action("reconfirm", showOutcome, { text: "evidence" }),
      merge: action("merge", showMerged, { id: "ids" }),
    },
    inbox: {
      scan: action("scan", showScan),
    },
  },
};
