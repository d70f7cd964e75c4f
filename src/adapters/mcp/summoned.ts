import { loadOperation, type OperationName, type ResultOf } from "../../app.js";
import type { Runner } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";

const MOST_CONVERSATIONS = 1000;

/** The persona that each conversation summoned last. It is noted on what is saved, and changes no right. */
export class Summoned {
  readonly #personas = new Map<string | undefined, string>();

  in(session: string | undefined): string | undefined {
    return this.#personas.get(session);
  }

  watch(service: Runner, session: string | undefined): Runner {
    return {
      run: async <Name extends OperationName>(name: Name, input?: unknown): Promise<ResultOf<Name>> => {
        const result = await runUnchecked(service, name, input);
        const operation = await loadOperation(name);
        if (operation.personaAfter) this.#personas.delete(session);
        const id = operation.personaAfter?.(result);
        if (id !== undefined) this.#personas.set(session, id);
        if (this.#personas.size > MOST_CONVERSATIONS)
          this.#personas.delete(this.#personas.keys().next().value);
        return result;
      },
    };
  }
}
