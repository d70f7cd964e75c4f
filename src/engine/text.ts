import { shortId } from "../core/ids.js";
import { oneLine } from "../core/text.js";
import type { Listed } from "./listed.js";
import type { Paint } from "./paint.js";

// Stored text is always indented or kept to one line, so it cannot pass for an entry or for Rookery's
// own words.

export { block as indented } from "../core/markdown.js";

export function idOf(id: string, paint: Paint): string {
  return paint("id", `[${oneLine(shortId(id))}]`);
}

export function lines(...all: (string | false | undefined)[]): string {
  return all.filter((line) => typeof line === "string").join("\n");
}

export function moreAt(cursor: string | undefined, paint: Paint): string | undefined {
  return cursor && paint("dim", `More: --cursor ${cursor}`);
}

/** One page of a list, with each item as `show` writes it. */
export function showEach<Item>(
  show: (item: Item, paint: Paint) => string,
): (page: Listed<Item>, paint: Paint) => string {
  return ({ items, cursor }, paint) =>
    lines(...items.map((item) => show(item, paint)), moreAt(cursor, paint)) || "Nothing to list here.";
}

export function leftOut(count: number, paint: Paint): string | false {
  return count > 0 && paint("dim", `${count} more left out; a higher limit shows more.`);
}

/** A line for each field that has a value. */
export function fieldLines(
  fields: Record<string, string | number | boolean | readonly string[] | undefined>,
  paint: Paint,
): string[] {
  return Object.entries(fields).flatMap(([name, value]) => {
    const written = Array.isArray(value)
      ? value.join(name === "constraints" ? "; " : ", ")
      : String(value ?? "");
    return written === "" ? [] : [`${paint("dim", `${name}:`)} ${oneLine(written)}`];
  });
}

const PAST_TENSE: Readonly<Record<string, string>> = {
  forgotten: "forgot",
  unforgotten: "unforgot",
  unsuperseded: "brought back",
  rewound: "put back",
  done: "finished",
  given: "gave",
};

/** What the actor of an event did. */
export function verbOf(event: string): string {
  const verb = event.slice(event.indexOf(".") + 1);
  return PAST_TENSE[verb] ?? oneLine(verb);
}
