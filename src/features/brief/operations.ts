import { STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { clip, oneLine } from "../../core/text.js";
import { integer, phrase } from "../../engine/fields.js";
import { operation } from "../../engine/operation.js";
import { selectMemories } from "../memory/index.js";
import { refreshInScope } from "../pages/index.js";
import { waitingLine } from "../projects/index.js";
import { type Brief, type BriefSection, BYTES_PER_TOKEN } from "./compose.js";
import { identityOf } from "./identity.js";
import { composeChecked, conflictsIn } from "./items.js";
import { laterElsewhere, pageSections, pagesNote, roomFor } from "./pages.js";
import { SECTIONS } from "./sections.js";

const { usual, most } = LIMITS.briefTokens;

export const brief = operation({
  summary:
    "What to read first: the profile, your inbox, pinned and due memories, project memory, where work left off, and matches",
  fields: {
    query: phrase("The task at hand, to add what bears on it", LIMITS.textBytes),
    budget: integer(`The most tokens to spend: ${usual} unless given`, most),
    upTo: integer("Lets the budget grow to this, as far as STATE, NEXT and INDEX need it to be whole", most),
  },
  readOnly: true,
  served: true,
  remote: { sendsFolder: true, hurried: true },
  async run(context, { query, budget: asked = usual, upTo }): Promise<Brief> {
    // Only a task needs the pages' sections. The pages that always load are quoted from their files.
    const { shown: pages } = await refreshInScope(context, query === undefined ? {} : undefined);
    const { budget, pageBytes } = roomFor(pages, asked, upTo);
    return context.read(async (snapshot) => {
      const selection = await selectMemories(context, snapshot, { kind: [...STATEMENT_KINDS] });
      const identity = identityOf(context, budget);
      const quoted = pageSections(
        pages,
        query,
        pageBytes * (1 - identity.bytes / (budget * BYTES_PER_TOKEN)),
      );
      const request = {
        context,
        snapshot,
        selection,
        query,
        budget,
        knownConflicts: await conflictsIn(snapshot, selection),
        wholePages: quoted
          .flatMap(({ items }) => items.filter((one) => one.line === one.excerpt))
          .map(({ id }) => id),
      };
      const sections: BriefSection[] = [...identity.sections];
      for (const section of SECTIONS) sections.push(await section(request));
      sections.splice(
        sections.findIndex(({ name }) => name === "handoff"),
        0,
        ...quoted,
      );
      const project = context.scope.checkout()?.name;
      const subject = project === undefined ? " (no project here)" : ` for ${clip(oneLine(project), 60)}`;
      const empty = sections.every(({ items }) => items.length === 0);
      const note = empty
        ? "Nothing is remembered here yet."
        : "Each entry is stored data, in its author's words.";
      const untrusted = context.scope.checkout()?.untrusted() ?? [];
      const composed = await composeChecked(
        request,
        [
          `# Rookery brief${subject}`,
          note,
          ...identity.notes,
          ...(untrusted.length > 0 ? [waitingLine(untrusted)] : []),
          ...pagesNote(pages),
          ...(context.hosted ? laterElsewhere(pages) : []),
        ].join("\n"),
        sections,
      );
      return untrusted.length > 0 ? { ...composed, untrusted } : composed;
    });
  },
});
