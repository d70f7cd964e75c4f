import { EXIT_UNHEALTHY } from "../core/errors.js";
import { showDiagnosis } from "../views/home.js";
import { type Command, over } from "./command.js";

export const SETUP_COMMANDS: Readonly<Record<string, Command>> = {
  doctor: over("doctor", {
    show: showDiagnosis,
    exit: ({ ok }) => (ok ? undefined : EXIT_UNHEALTHY),
    examples: ["doctor"],
  }),
};
