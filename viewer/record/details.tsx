import type { ComponentChildren } from "preact";
import { oneLine, printable } from "../../src/core/text.js";
import { exactly } from "../parts/format.js";
import { type Fact, Facts, known, Section } from "../parts/labels.js";
import { hrefTo } from "../state/route.js";

export function Group({
  title,
  of,
  action,
}: {
  title: string;
  of: readonly Fact[];
  action?: ComponentChildren;
}) {
  if (known(of).length === 0) return null;
  return (
    <Section title={title} action={action}>
      <Facts of={of} />
    </Section>
  );
}

export function words(text: string | undefined): string | undefined {
  return text && printable(text);
}

export function date(iso: string | undefined): string | undefined {
  return iso && exactly(iso);
}

export function list(items: readonly ComponentChildren[] | undefined): ComponentChildren {
  if (!items?.length) return undefined;
  return (
    <ul class="plain">
      {items.map((item, index) => (
        <li key={index}>{typeof item === "string" ? printable(item) : item}</li>
      ))}
    </ul>
  );
}

export function paths(all: readonly string[] | undefined): ComponentChildren {
  return list(all?.map((path) => <code key={path}>{oneLine(path)}</code>));
}

/** Each leads to a search for it. */
export function chips(filter: "tags" | "people", values: readonly string[] | undefined): ComponentChildren {
  if (!values?.length) return undefined;
  return (
    <span class="chips">
      {values.map((value) => (
        <a key={value} href={hrefTo("search", { [filter]: value })}>
          {oneLine(value)}
        </a>
      ))}
    </span>
  );
}
