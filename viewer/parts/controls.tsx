import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { personMark } from "../../src/core/actors.js";
import type { AgentSummary } from "../../src/features/roster/list.js";
import { session } from "../state/api.js";
import { type Loaded, useWhole } from "../state/load.js";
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

/** One that changes something, and so is not offered to a member who may only read. */
export function WriteButton(props: ButtonProps) {
  return session().readOnly ? null : <Button {...props} />;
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

/** An agent called "me" or "human" is told apart by its prefix. */
export function agentOption(id: string): string {
  return id === "me" || id === "human" ? `agent:${id}` : id;
}

export function useAgents(): Loaded<readonly AgentSummary[]> {
  return useWhole("agent.list", {}, { refresh: "never" });
}

/** For the options of a choice, which would otherwise just be fewer. */
export function NotLoaded({ what, of: { error, reload } }: { what: string; of: Loaded<unknown> }) {
  if (error === undefined) return null;
  return (
    <span class="not-loaded" role="alert">
      The {what} did not load.{" "}
      <Button look="quiet" onPress={reload}>
        Load again
      </Button>
    </span>
  );
}

interface AgentChoiceProps extends FilterProps {
  none: string;
  extra?: readonly Option[];
  /** It chooses whose eyes to look through, which on a team's server must be an agent of one's own. */
  as?: boolean;
}

const asOption = (name: string): Option => [name, `As ${name}`];

export function AgentChoice({ extra = [], as, ...props }: AgentChoiceProps) {
  const agents = useAgents();
  const options = (agents.data ?? [])
    .filter((agent) => !as || personMark(agent) === personMark(session().actor))
    .map(({ id }): Option => (as ? asOption(id.split("@")[0]!) : agentOption(id)));
  return (
    <>
      <Choice {...props} options={[...extra, ...options]} />
      <NotLoaded what="agents" of={agents} />
    </>
  );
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
