import { flag, integer, phrase, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { PLAIN } from "../../engine/paint.js";
import { action, type FeatureTools } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { showChanges, showHistory, showList, showOutcome, showRecord } from "./text.js";

const HISTORY = { history: flag("Show its changes and earlier values instead") };

export const TOOLS: FeatureTools = {
  tools: [
    {
      name: "get",
      position: 4,
      description: "Read one whole record.",
      operation: "get",
      listed: ["id"],
      switches: HISTORY,
      call: async (service, { history, ...args }) =>
        parseInput(HISTORY, { history }).history
          ? showHistory(await runUnchecked(service, "history", args), PLAIN)
          : showRecord(await runUnchecked(service, "get", args), PLAIN),
    },
    {
      name: "revise",
      position: 5,
      description: "Correct, forget or tidy memories. Fields left out stay.",
      operation: "revise",
      chooser: { field: "action", about: "reconfirm: you checked it", usual: "revise" },
      actions: {
        // Here a blank, such as a pin that is false, is meant. Only a text cannot be one.
        revise: {
          ...action("revise", showOutcome),
          input: ({ text, ...args }) => ({ ...args, text: text === "" ? undefined : text }),
        },
        forget: action("forget", showOutcome, { id: "ids" }),
        unforget: action("unforget", showOutcome),
      },
      switches: {
        id: required(phrase("Several with commas")),
        expectVersion: integer("For revise: the version you read"),
        text: phrase("For reconfirm: the evidence"),
        pin: flag("In every brief"),
      },
    },
  ],
  actions: {
    inbox: {
      list: action("list", showList),
      changes: action("changes", showChanges),
    },
  },
};
