import type { OperationName, ResultOf, Service } from "../../app.js";
import { needsTerminal } from "../../core/consent.js";
import { hasCode } from "../../core/errors.js";
import type { Terminal } from "../../engine/terminal.js";
import { runUnchecked } from "../../engine/unchecked.js";

// In a harness's shell an agent can type `--human` as well as a person can, and `--yes` too. So there an act that
// grants or destroys waits for an answer on a terminal.

export async function confirmHuman(terminal: Terminal, action: string): Promise<void> {
  if (terminal.saidYes) return;
  if (!terminal.isAttended) throw needsTerminal(action);
  const question = `This is a harness's shell, and only the user may ${action}. If you are an agent, answer no.`;
  if (!(await terminal.ask(question))) throw needsTerminal(action);
}

/** Runs as an unconfirmed human. Where an operation refuses that, it asks, and repeats the call. */
export function confirming(terminal: Terminal, connect: (unconfirmed: boolean) => Service): Service {
  let service = connect(true);
  return {
    async run<Name extends OperationName>(name: Name, input?: unknown): Promise<ResultOf<Name>> {
      try {
        return await runUnchecked(service, name, input);
      } catch (error) {
        if (!hasCode(error, "forbidden") || typeof error.details.needsTerminal !== "string") throw error;
        await confirmHuman(terminal, error.details.needsTerminal);
        service = connect(false);
        return runUnchecked(service, name, input);
      }
    },
    register: () => service.register(),
    close: () => service.close(),
  };
}
