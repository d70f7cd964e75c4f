import { loadOperation } from "../../app.js";
import { EXIT_UNHEALTHY } from "../../core/errors.js";
import { printable } from "../../core/text.js";
import { showRepaired } from "./repair-text.js";
import type { Loaded } from "../../engine/command.js";

export async function repairCommand(): Promise<Loaded> {
  const { summary, fields } = await loadOperation("repair");
  return {
    summary,
    fields,
    async run({ input, terminal, connect }) {
      const service = connect();
      let repaired = await service.run("repair", input);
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
}
