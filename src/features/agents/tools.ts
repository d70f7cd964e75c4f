import { oneLine } from "../../core/text.js";
import type { FeatureTools } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";

export const TOOLS: FeatureTools = {
  tools: [
    {
      name: "profile",
      position: 7,
      description:
        "Set a lasting fact about the user. Every brief starts with these. An empty value removes it.",
      operation: "profile.set",
      listed: ["key", "value"],
      async call(service, { value, ...args }) {
        const { key } = await (value === ""
          ? runUnchecked(service, "profile.unset", args)
          : runUnchecked(service, "profile.set", { ...args, value }));
        return `${value === "" ? "Removed" : "Set"} ${oneLine(key)}.`;
      },
    },
  ],
};
