import { EXIT_UNHEALTHY } from "../../core/errors.js";
import { oneLine, plural } from "../../core/text.js";
import { type CommandGroup, over } from "../../engine/command.js";
import { lines } from "../../engine/text.js";
import { showWarnings } from "../../engine/warnings.js";
import { showRemembered } from "../memory/index.js";
import {
  showConvened,
  showPersona,
  showPersonaCheck,
  showPersonaSaved,
  showPersonas,
  showSummoned,
} from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "personas",
  summary: "Expert personas, and what they learn",
  commands: {
    summon: over("summon", {
      positionals: ["phrase"],
      show: showSummoned,
      examples: ["summon conductor", 'summon "ferry timetable" --query "the winter school runs"'],
    }),
    learn: over("learn", {
      positionals: ["title"],
      show: showRemembered,
      examples: [
        'learn "School run first" --triggers "timetable draft" --worked "Pin the fixed sailings, then fill" --persona ferry-planner',
        'learn "Guessing tides" --mistake "Used last year\'s table" --why "The ramp was too steep" --instead "Look it up" --everyone',
      ],
    }),
    "persona list": over("persona.list", { show: showPersonas, examples: ["persona list"] }),
    "persona show": over("persona.show", {
      positionals: ["name"],
      show: showPersona,
      examples: ["persona show conductor"],
    }),
    "persona new": over("persona.new", {
      positionals: ["name"],
      show: showPersonaSaved,
      examples: [
        'persona new "Data Steward" --description "Guards the schema" --triggers "schema,retention"',
      ],
    }),
    "persona add": over("persona.add", {
      positionals: ["path"],
      show: showPersonaSaved,
      examples: ["persona add agents/ferry-planner.md"],
    }),
    "persona check": over("persona.check", {
      positionals: ["name"],
      show: showPersonaCheck,
      exit: ({ ok }) => (ok ? undefined : EXIT_UNHEALTHY),
      examples: ["persona check"],
    }),
    "persona remove": over("persona.remove", {
      positionals: ["name"],
      show: ({ id, movedTo }) =>
        oneLine(`Removed the persona ${id}. Its memories stay, and its file is now ${movedTo}`),
      examples: ["persona remove data-steward"],
    }),
    "persona script new": over("persona.script", {
      positionals: ["name", "script"],
      show: ({ file }) => oneLine(`Started ${file}`),
      examples: [
        'persona script new ferry-planner rest-hours.py --purpose "Flags crews with too little rest"',
      ],
    }),
    "skill pack": over("skill.pack", {
      positionals: ["path"],
      show: ({ file, personas, patterns, omitted, ...rest }, paint) =>
        lines(
          oneLine(
            `Packed ${plural(personas, "persona")}, ${plural(patterns, "pattern")} and your memory${omitted > 0 ? `, but for ${omitted} older records,` : ""} in ${file}`,
          ),
          ...showWarnings(rest, paint),
        ),
      examples: ["skill pack", "skill pack experts.skill --all-projects"],
    }),
    convene: over("convene", {
      positionals: ["question"],
      show: showConvened,
      examples: ['convene "Should we buy a third ferry?" --personas ferry-planner,grant-writer'],
    }),
  },
};
