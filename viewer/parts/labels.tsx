import type { ComponentChildren } from "preact";
import type { Actor } from "../../src/core/actors.js";
import { cell } from "../state/cell.js";
import { exactly, nameOf, roughly } from "./format.js";

const minute = cell(0);
setInterval(() => minute.set(minute.get() + 1), 60_000);

export function When({ at }: { at: string }) {
  minute.use();
  return (
    <time dateTime={at} title={exactly(at)}>
      {roughly(at, Date.now())}
    </time>
  );
}

/** Each actor keeps one hue, so that the eye can follow it down a list. */
export function Who({ actor }: { actor: Actor }) {
  const hue = Array.from(actor.id).reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 360, 7);
  return (
    <span class={`who ${actor.kind}`} style={{ "--hue": String(hue) }}>
      {nameOf(actor)}
    </span>
  );
}

export type Tone = "good" | "warn" | "bad" | "accent";

export function Badge({ tone, children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone ?? ""}`}>{children}</span>;
}

interface HeaderProps {
  title: string;
  about?: ComponentChildren;
  children?: ComponentChildren;
}

export function Header({ title, about, children }: HeaderProps) {
  return (
    <header class="header">
      <div>
        <h1 tabIndex={-1}>{title}</h1>
        {about && <p>{about}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </header>
  );
}

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="section">
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {children}
    </section>
  );
}

export type Fact = readonly [name: string, value: ComponentChildren];

export function known(facts: readonly Fact[]): Fact[] {
  return facts.filter(([, value]) => value || value === 0);
}

/** Those without a value are left out. */
export function Facts({ of }: { of: readonly Fact[] }) {
  return (
    <dl class="facts">
      {known(of).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
