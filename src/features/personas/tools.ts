import { list, phrase } from "../../engine/fields.js";
import { action, type FeatureTools } from "../../engine/tool.js";
import { showRemembered } from "../memory/index.js";
import { showConvened, showPersonaSaved, showPersonas, showSummoned } from "./text.js";

export const TOOLS: FeatureTools = {
  tools: [
    // The fields that only a council or a lesson needs are named in what summon and convene answer.
    {
      name: "expert",
      position: 12,
      description: "Become an expert persona, or convene a council. Its answer tells the next steps.",
      operation: "convene",
      chooser: { field: "action", about: "summon unless given", usual: "summon" },
      actions: {
        summon: action("summon", showSummoned, { text: "phrase" }),
        list: action("persona.list", showPersonas),
        new: action("persona.new", showPersonaSaved, { text: "name" }),
        learn: action("learn", showRemembered, { text: "title" }),
        convene: action("convene", showConvened, { text: "question" }),
      },
      switches: {
        text: phrase("A name, need or question"),
        query: phrase("The task"),
        personas: list("For convene", "commas"),
        id: phrase("The council"),
      },
    },
  ],
};
