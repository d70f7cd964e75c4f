import { choice } from "../../engine/fields.js";
import { PLAIN } from "../../engine/paint.js";
import { action, type FeatureTools } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { showIds, showLinks } from "./links/text.js";
import { showRemembered } from "./text.js";

const AUDIENCE = {
  visibility: choice(
    "workspace: for the team. personal: about the user. Unset: a human decides if it is shared",
    ["personal", "workspace"],
  ),
};

export const TOOLS: FeatureTools = {
  tools: [
    {
      name: "remember",
      position: 3,
      description:
        "Save something for later conversations and other agents. Reports duplicates and conflicts.",
      operation: "remember",
      listed: [
        "text",
        "kind",
        "key",
        "supersedes",
        "tags",
        "rationale",
        "confidence",
        "verify",
        "due",
        "pin",
        "files",
        "global",
        "private",
      ],
      switches: AUDIENCE,
      call: async (service, args) => showRemembered(await runUnchecked(service, "remember", args), PLAIN),
    },
  ],
  actions: {
    revise: {
      link: action("link", showIds("Linked"), { id: "ids" }),
      unlink: action("unlink", showIds("Unlinked"), { id: "ids" }),
      links: action("links", showLinks),
      reinforce: action("reinforce", showIds("Reinforced"), { id: "ids" }),
    },
  },
};
