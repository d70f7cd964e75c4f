import { EXIT_UNHEALTHY } from "../../core/errors.js";
import { printable } from "../../core/text.js";
import type { Loaded } from "../../engine/command.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { repair } from "./repair.js";
import { showRepaired } from "./repair-text.js";

export const repairCommand: Loaded = {
  summary: repair.summary,
  fields: repair.fields,
  async run({ input, terminal, connect }) {
    const service = connect();
    let repaired = await runUnchecked(service, "repair", input);
    if (repaired.damage !== undefined) {
      await terminal.confirm(
        `The database is damaged (${printable(repaired.damage)}). A repair sets it aside, and makes a new one from all that it, the backups and the keeps still hold.`,
      );
      repaired = await service.run("repair", { yes: true });
    }
    await terminal.result(repaired, showRepaired);
    return repaired.ok ? undefined : EXIT_UNHEALTHY;
  },
};
