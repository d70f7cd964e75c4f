import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that the whole page shares. A component that calls `use` is drawn again when it changes. */
export interface Cell<Value> {
  get(): Value;
  set(value: Value): void;
  use(): Value;
}

export function cell<Value>(first: Value): Cell<Value> {
  let value = first;
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    use() {
      const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
      const drawn = value;
      useLayoutEffect(() => {
        listeners.add(redraw);
        if (value !== drawn) redraw();
        return () => void listeners.delete(redraw);
      }, []);
      return value;
    },
  };
}

/** One that this browser keeps between visits. */
export function preference<Value extends string>(
  name: string,
  choices: readonly [Value, ...Value[]],
): Cell<Value> {
  const key = `rookery.${name}`;
  const kept = cell(choices.find((choice) => choice === localStorage.getItem(key)) ?? choices[0]);
  return {
    ...kept,
    set(value) {
      localStorage.setItem(key, value);
      kept.set(value);
    },
  };
}
