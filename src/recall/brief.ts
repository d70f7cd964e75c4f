/** One entry of a brief. Its stored text must be on one line, or quoted, already. */
export interface BriefItem {
  /** An item that two sections offer is shown once. */
  readonly id: string;
  readonly line: string;
  /** For a long item: what to show when there is no room for the whole. */
  readonly excerpt?: string;
}

export interface BriefSection {
  readonly name: string;
  readonly title: string;
  /** The best first. */
  readonly items: readonly BriefItem[];
  /** How many more there are than `items`. */
  readonly beyond: number;
  /** Its share of the budget, against the other sections'. What it leaves unused goes to them. */
  readonly share: number;
  /** How to get what was left out. */
  readonly how: string;
}

export interface Omission {
  readonly section: string;
  /** Items that are not shown, and items of which only an excerpt is. */
  readonly count: number;
  readonly shortened: number;
  readonly how: string;
}

export interface Brief {
  readonly text: string;
  readonly tokens: number;
  /** Empty when nothing was left out. */
  readonly omitted: Omission[];
  /** The ids of the memories, and the names of the pages, that it shows whole, by section. */
  readonly shown: Record<string, string[]>;
  /** Only where the project's pages or personas wait for `project trust`. */
  readonly untrusted?: readonly string[];
}

// Bytes, not characters: they are the same for English, and other scripts do cost more tokens.
export const BYTES_PER_TOKEN = 4;

/** The line chosen for each item that is shown. */
type Choice = Map<BriefItem, string>;

/** Fits whole lines into the budget, keeping room to say what was left out. Pure. */
export function composeBrief(heading: string, sections: readonly BriefSection[], budget: number): Brief {
  const bytes = budget * BYTES_PER_TOKEN;
  const opening = size(heading) <= bytes / 2 ? [heading] : [];
  let reserved = 0;
  for (;;) {
    const choice = choose(sections, bytes - reserved - opening.reduce((sum, line) => sum + size(line), 0));
    const omitted = omissions(sections, choice);
    const notice = notices(omitted).find((line) => size(line) <= bytes / 2);
    // Making room for the notice leaves out more, which can make it longer.
    if (notice !== undefined && size(notice) > reserved) {
      reserved = size(notice);
      continue;
    }
    const body = sections.flatMap((section) => {
      const lines = section.items.flatMap((item) => choice.get(item) ?? []);
      return lines.length > 0 ? [titleOf(section), ...lines] : [];
    });
    const text = [...opening, ...body, ...(notice === undefined ? [] : [notice])].join("\n").trimStart();
    const whole = sections
      .map(
        ({ name, items }) =>
          [name, items.filter((item) => choice.get(item) === item.line).map(({ id }) => id)] as const,
      )
      .filter(([, ids]) => ids.length > 0);
    const tokens = Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
    return { text, tokens, omitted, shown: Object.fromEntries(whole) };
  }
}

function choose(sections: readonly BriefSection[], bytes: number): Choice {
  const choice: Choice = new Map();
  const shown = new Set<string>();
  const queues = sections.map((section) => ({ section, next: 0, spent: 0 }));
  let room = bytes;

  // The section that has had the least of its share goes next, so none can crowd out the others.
  for (;;) {
    const open = queues.filter(({ section, next }) => next < section.items.length);
    const [queue] = open.toSorted(
      (a, b) => a.spent / a.section.share - b.spent / b.section.share || b.section.share - a.section.share,
    );
    if (!queue) break;
    const item = queue.section.items[queue.next++]!;
    const line = item.excerpt ?? item.line;
    const cost = size(line) + (queue.spent === 0 ? size(titleOf(queue.section)) : 0);
    if (shown.has(item.id) || cost > room) continue;
    choice.set(item, line);
    shown.add(item.id);
    queue.spent += cost;
    room -= cost;
  }

  for (const [item, line] of choice) {
    const extra = size(item.line) - size(line);
    if (extra > room) continue;
    choice.set(item, item.line);
    room -= extra;
  }
  return choice;
}

function omissions(sections: readonly BriefSection[], choice: Choice): Omission[] {
  const shown = new Set([...choice.keys()].map((item) => item.id));
  return sections
    .map(({ name, items, beyond, how }) => ({
      section: name,
      count: beyond + items.filter((item) => !shown.has(item.id)).length,
      shortened: items.filter((item) => (choice.get(item) ?? item.line) !== item.line).length,
      how,
    }))
    .filter(({ count, shortened }) => count + shortened > 0);
}

/** Ways to say what was left out, the fullest first. */
function notices(omitted: readonly Omission[]): string[] {
  if (omitted.length === 0) return [];
  const missing = omitted.filter(({ count }) => count > 0);
  const shortened = omitted.reduce((sum, omission) => sum + omission.shortened, 0);
  const parts = missing.map(({ section, count, how }) => `${count} ${section} (${how})`);
  if (shortened > 0) parts.push(`the rest of ${shortened} long (get by id, or read the page)`);
  const total = missing.reduce((sum, { count }) => sum + count, shortened);
  return [
    `\nLeft out: ${parts.join(", ")}. A larger budget shows more.`,
    `\n${total} left out: raise the budget.`,
  ];
}

function titleOf(section: BriefSection): string {
  return `\n## ${section.title}`;
}

/** With its line break. */
function size(line: string): number {
  return Buffer.byteLength(line) + 1;
}
