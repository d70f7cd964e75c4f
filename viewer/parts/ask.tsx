import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { announce, type Done } from "../state/act.js";
import { codeOf } from "../state/api.js";
import { cell } from "../state/cell.js";
import { Button } from "./controls.js";
import { type Field, Fields } from "./fields.js";
import { Modal } from "./modal.js";
import { Failure } from "./states.js";

export type Values = Readonly<Record<string, string>>;

/** A form in a dialog, and the write that it leads to. */
export interface Question {
  readonly title: string;
  readonly about?: ComponentChildren;
  readonly fields: readonly Field[];
  readonly verb: string;
  readonly danger?: boolean;
  /** `changed` has only the fields that the person touched. */
  run(values: Values, changed: Values): Promise<Done>;
  /** When the record has moved on: makes `run` aim at its new version, and gives what changed meanwhile. */
  catchUp?(): Promise<ComponentChildren>;
  /** What saving again then does, if it cannot leave the other change standing. */
  readonly overwrites?: string;
}

const asked = cell<Question | undefined>(undefined);

export function ask(question: Question): void {
  asked.set(question);
}

/** It stands above the screens, so that no live update and no change of address can take typed text away. */
export function Asking() {
  const question = asked.use();
  return question ? <Form key={question} question={question} /> : null;
}

function Form({ question }: { question: Question }) {
  const form = useRef<HTMLFormElement>(null);
  const first = useRef<Values>({});
  const [state, setState] = useState<{
    busy?: true;
    error?: unknown;
    missed?: ComponentChildren;
    leaving?: true;
  }>({});
  const values = (): Values => Object.fromEntries(new FormData(form.current!)) as Values;
  const changed = (): Values =>
    Object.fromEntries(Object.entries(values()).filter(([name, value]) => value !== first.current[name]));
  const touched = (): boolean => Object.keys(changed()).length > 0;
  const close = (): void => asked.set(undefined);
  // Drawn once, so that the browser alone holds what is typed.
  const fields = useMemo(() => <Fields of={question.fields} />, []);

  useLayoutEffect(() => {
    first.current = values();
    const text = form.current!.querySelector<HTMLInputElement | HTMLTextAreaElement>("input, textarea");
    text?.setSelectionRange(text.value.length, text.value.length);
    const warn = (event: Event): void => {
      if (touched()) event.preventDefault();
    };
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);

  async function submit(): Promise<void> {
    if (state.busy) return;
    setState({ busy: true, missed: state.missed });
    try {
      const done = await question.run(values(), changed());
      close();
      announce(done);
    } catch (error) {
      const stale = codeOf(error) === "stale_version";
      const missed = stale ? await question.catchUp?.().catch(() => undefined) : undefined;
      setState(missed ? { missed } : { error });
    }
  }
  const holds = (): boolean => {
    setState({ ...state, leaving: true });
    return touched() && !state.leaving;
  };

  return (
    <Modal title={question.title} onClose={close} holds={holds}>
      <form
        ref={form}
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
        onInput={() => state.leaving && setState({ ...state, leaving: undefined })}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.current?.requestSubmit();
        }}
      >
        {question.about && <p class="quiet-text">{question.about}</p>}
        {fields}
        <footer>
          {state.error !== undefined && <Failure error={state.error} />}
          {state.missed && (
            <div class="callout warn stacked" role="alert" tabIndex={0}>
              <p>
                <strong>Not saved: it changed while you were editing.</strong> Your text is still here.{" "}
                {question.overwrites ?? "Saving again replaces only the fields that you changed."}
              </p>
              {state.missed}
            </div>
          )}
          <div class="actions">
            <span role="status">{state.leaving && "Press Esc again to discard what you typed."}</span>
            <Button onPress={close} look="quiet">
              Cancel
            </Button>
            <button
              type="submit"
              class={`button ${question.danger ? "danger" : "primary"}`}
              aria-disabled={state.busy}
            >
              {state.missed ? "Save over it" : question.verb}
            </button>
          </div>
        </footer>
      </form>
    </Modal>
  );
}
