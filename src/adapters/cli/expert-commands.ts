import { EXIT_UNHEALTHY } from "../../core/errors.js";
import { oneLine, plural } from "../../core/text.js";
import { lines } from "../../engine/text.js";
import { showRemembered, showWarnings } from "../../features/memory/text.js";
import {
  showConvened,
  showDecided,
  showPersona,
  showPersonaCheck,
  showPersonaSaved,
  showPersonas,
  showSummoned,
} from "../../features/personas/text.js";
import { showWorkOutcome } from "../../features/work/text.js";
import { type Command, over } from "../../engine/command.js";

/** Personas, councils, and taking them elsewhere. */
export const EXPERT_COMMANDS: Readonly<Record<string, Command>> = {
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
  convene: over("convene", {
    positionals: ["question"],
    show: showConvened,
    examples: ['convene "Should we buy a third ferry?" --personas ferry-planner,grant-writer'],
  }),
  "council add": over("council.add", {
    positionals: ["id", "text"],
    show: showWorkOutcome,
    examples: [
      'council add 7Q2M9XKD4T "Buy it: winter needs a spare" --kind position --persona ferry-planner',
      'council add 7Q2M9XKD4T "Lease one" --kind option --trade-offs "No loan, but dearer after four years"',
    ],
  }),
  "council decide": over("council.decide", {
    positionals: ["id", "choice"],
    show: showDecided,
    examples: ['council decide 7Q2M9XKD4T 2 --reason "We cannot carry a loan"'],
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
    examples: ['persona new "Data Steward" --description "Guards the schema" --triggers "schema,retention"'],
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
    examples: ['persona script new ferry-planner rest-hours.py --purpose "Flags crews with too little rest"'],
  }),
  "persona export": {
    positionals: ["harnesses"],
    examples: ["persona export", "persona export claude --remove"],
    load: async () => (await import("./persona-export.js")).personaExportCommand,
  },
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
  update: {
    examples: ["update --check", "update", "update --from ~/src/rookery --tag v0.2.0"],
    load: async () => (await import("./update.js")).updateCommand,
  },
  selfcheck: { examples: ["selfcheck"], load: async () => (await import("./selfcheck.js")).selfcheckCommand },
};
