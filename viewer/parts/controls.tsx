import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { personMark } from "../../src/core/actors.js";
import { session } from "../state/api.js";
import { useWhole } from "../state/load.js";
import { setParams, useParams } from "../state/route.js";
import { Icon, type IconName } from "./icon.js";

interface ButtonProps {
  /** If it gives a promise, further presses do nothing until that settles. */
  onPress: () => unknown;
  /** The key that presses it while it is in view. */
  keys?: string;
  look?: "primary" | "danger" | "quiet";
  icon?: IconName;
  /** For one that has only an icon, or whose words need their row to make sense. */
  label?: string;
  children?: ComponentChildren;
}

export function Button({ onPress, keys, look, icon, label, children }: ButtonProps) {
  const [busy, setBusy] = useState(false);
  const press = (): void => {
    const result = busy ? undefined : onPress();
    if (!(result instanceof Promise)) return;
    setBusy(true);
    void result.finally(() => setBusy(false));
  };
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      aria-keyshortcuts={keys}
      aria-label={label}
      title={label}
      aria-disabled={busy}
      onClick={press}
    >
      {icon && <Icon name={icon} />}
      {children}
      {keys && children && <kbd aria-hidden="true">{keys}</kbd>}
    </button>
  );
}

export type Option = string | readonly [value: string, label: string];

/** A value that none of the options has is shown too, so that an old address never looks unfiltered. */
export function Options({ options, value }: { options: readonly Option[]; value: string }) {
  const pairs = options.map((option) => (typeof option === "string" ? ([option, option] as const) : option));
  if (!pairs.some(([one]) => one === value)) pairs.push([value, value]);
  return pairs.map(([one, label]) => (
    <option key={one} value={one} selected={one === value}>
      {label}
    </option>
  ));
}

interface FilterProps {
  /** The parameter of the address that it shows and sets. */
  name: string;
  label: string;
}

/** `none` words the choice of no value. */
export function Choice({
  name,
  label,
  none,
  options,
}: FilterProps & { none: string; options: readonly Option[] }) {
  const value = useParams()[name] ?? "";
  return (
    <select
      class={`filter ${value && "set"}`}
      aria-label={label}
      value={value}
      onChange={(event) => setParams({ [name]: event.currentTarget.value })}
    >
      <Options options={[["", none], ...options]} value={value} />
    </select>
  );
}

/** On a team's server, one can look only through the eyes of one's `own` agents. */
export function useAgents(own = false): string[] {
  const agents = useWhole("agent.list", {}, { refresh: "never" }).data ?? [];
  return agents
    .filter((agent) => !own || personMark(agent) === personMark(session().actor))
    .map(({ id }) => id);
}

/** An agent called "me" or "human" is told apart by its prefix. */
export function agentOption(id: string): string {
  return id === "me" || id === "human" ? `agent:${id}` : id;
}

export function AgentChoice({
  extra = [],
  ...props
}: FilterProps & { none: string; extra?: readonly Option[] }) {
  return <Choice {...props} options={[...extra, ...useAgents().map(agentOption)]} />;
}

export function Toggle({ name, label }: FilterProps) {
  const on = Boolean(useParams()[name]);
  return (
    <button
      type="button"
      class={`filter ${on ? "set" : ""}`}
      aria-pressed={on}
      onClick={() => setParams({ [name]: on ? undefined : "1" })}
    >
      {label}
    </button>
  );
}

/** It applies on Enter, or when the field is left. */
export function Entry({
  name,
  label,
  type = "text",
  hint,
}: FilterProps & { type?: "text" | "date"; hint?: string }) {
  const value = useParams()[name] ?? "";
  // A controlled value would be put back whenever a live update draws the page.
  const show = (input: HTMLInputElement | null): void => {
    if (input && input !== document.activeElement) input.value = value;
  };
  const apply = (event: { currentTarget: HTMLInputElement }): void =>
    setParams({ [name]: event.currentTarget.value.trim() });
  return (
    <label class={`filter entry ${name} ${value && "set"}`}>
      {label}
      {type === "date" ? (
        <input type="date" ref={show} onChange={apply} />
      ) : (
        <input ref={show} placeholder={hint} onChange={apply} />
      )}
    </label>
  );
}
