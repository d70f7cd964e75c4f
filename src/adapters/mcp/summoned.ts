import type { OperationName, ResultOf } from "../../app.js";
import type { Runner } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";
import { CONDUCTOR } from "../../features/personas/rules/built-in.js";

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
        if (name === "summon" || name === "convene") this.#personas.delete(session);
        // The conductor, like a council, speaks for everyone.
        const id = name === "summon" ? (result as ResultOf<"summon">).persona.id : CONDUCTOR;
        if (id !== CONDUCTOR) this.#personas.set(session, id);
        if (this.#personas.size > MOST_CONVERSATIONS)
          this.#personas.delete(this.#personas.keys().next().value);
        return result;
      },
    };
  }
}
