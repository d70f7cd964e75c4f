import { list, phrase } from "../../engine/fields.js";
import { showRemembered } from "../../features/memory/text.js";
import { showConvened, showPersonaSaved, showPersonas, showSummoned } from "../../features/personas/text.js";
import { showDecided } from "../../features/work/councils/text.js";
import { showWorkOutcome } from "../../features/work/text.js";
import { action, choosing } from "./actions.js";

/** The fields that only a council or a lesson needs are named in what summon and convene answer. */
export const EXPERT_TOOL = choosing(
  {
    name: "expert",
    description: "Become an expert persona, or convene a council. Its answer tells the next steps.",
    operation: "convene",
  },
  { field: "action", about: "summon unless given", usual: "summon" },
  {
    summon: action("summon", showSummoned, { text: "phrase" }),
    list: action("persona.list", showPersonas),
    new: action("persona.new", showPersonaSaved, { text: "name" }),
    learn: action("learn", showRemembered, { text: "title" }),
    convene: action("convene", showConvened, { text: "question" }),
    add: action("council.add", showWorkOutcome),
    decide: action("council.decide", showDecided, { text: "choice" }),
  },
  {
    text: phrase("A name, need or question"),
    query: phrase("The task"),
    personas: list("For convene", "commas"),
    id: phrase("The council"),
  },
);
