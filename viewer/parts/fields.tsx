import { useId } from "preact/hooks";
import { agentOption, NotLoaded, type Option, Options, useAgents } from "./controls.js";
import { heading } from "./format.js";

export interface Field {
  readonly name: string;
  readonly label?: string;
  readonly value?: string;
  readonly hint?: string;
  readonly required?: boolean;
  /** Makes it a text area this high. */
  readonly lines?: number;
  readonly options?: readonly Option[];
  /** The agents follow its options. */
  readonly agents?: boolean;
  readonly half?: boolean;
  /** Folded away, unless it has a value. */
  readonly rare?: boolean;
}

export function Fields({ of }: { of: readonly Field[] }) {
  const folded = of.filter(({ rare, value }) => rare && !value);
  const grid = (fields: readonly Field[]) => (
    <div class="fields">
      {fields.map((field) => (
        <Input key={field.name} field={field} />
      ))}
    </div>
  );
  return (
    <>
      {grid(of.filter((field) => !folded.includes(field)))}
      {folded.length > 0 && (
        <details>
          <summary>More fields</summary>
          {grid(folded)}
        </details>
      )}
    </>
  );
}

function Input({ field }: { field: Field }) {
  const { name, label = heading(name), value = "", hint, required, lines, options, agents, half } = field;
  const id = useId();
  const named = { id, name, required };
  const shared = { ...named, placeholder: hint };
  let control = <input {...shared} defaultValue={value} autocomplete="off" />;
  if (lines) control = <textarea {...shared} rows={lines} defaultValue={value} dir="auto" />;
  if (options)
    control = (
      <select {...named}>
        <Options options={options} value={value} />
      </select>
    );
  if (options && agents) control = <AgentSelect {...named} options={options} value={value} />;
  return (
    <div class={`field ${half ? "half" : ""}`}>
      <label for={id}>{label}</label>
      {control}
    </div>
  );
}

function AgentSelect({
  options,
  value,
  ...named
}: {
  id: string;
  name: string;
  required?: boolean;
  options: readonly Option[];
  value: string;
}) {
  const agents = useAgents();
  return (
    <>
      <select {...named}>
        <Options
          options={[...options, ...(agents.data ?? []).map(({ id }) => agentOption(id))]}
          value={value}
        />
      </select>
      <NotLoaded what="agents" of={agents} />
    </>
  );
}
