import type { LogEvent } from "../../core/events.js";
import { eraseCopies } from "../../engine/erased.js";
import { idempotencyKey } from "../../engine/fields.js";
import { stateOf } from "../../engine/find.js";
import { operation, requireHuman, requireOverseer, type Writer } from "../../engine/operation.js";
import { parseHistory } from "../../engine/replay.js";
import { requireCheckout, untrusted } from "../projects/index.js";
import { pagesHere } from "./here.js";
import { refresh } from "./refresh.js";
import { erasedOf } from "./rules/erased.js";
import { wasIn } from "./rules/holding.js";
import { unpacked } from "./rules/packing.js";
import { type LoggedPage, pageKey, readPageName } from "./rules/page.js";
import { PAGE_PURGED, pageType } from "./rules/page-type.js";
import { findPage, pageName } from "./versions.js";

export const purgePage = operation({
  summary: "Erase every earlier version of a page from the home, for good. The file stays. Humans only",
  fields: { name: pageName, idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  remote: { erases: true },
  async run(context, input): Promise<{ name: string; unreachable: string[] }> {
    requireHuman(context, "purge a page's history");
    requireOverseer(context, undefined, "purge a page's history");
    const checkout = requireCheckout(context);
    // A retry must not log the file that stayed.
    const here = (await context.earlier())
      ? await context.read((snapshot) => pagesHere(context, snapshot, checkout))
      : await refresh(context, checkout);
    // Two homes may have known the project by different ids, so one name can have several records. A purged
    // one is taken too, so that a purge that was cut short can be run again.
    const wanted = pageKey(readPageName(input.name));
    const records = here.logged.filter(({ name }) => pageKey(name) === wanted);
    // What it logged while it was trusted is its own to erase. Anything else is another checkout's.
    const isOwn = (page: LoggedPage): boolean =>
      page.checkout === here.folder.checkout || wasIn(page, here.folder.checkout);
    if (here.folder.waits && !records.some(isOwn)) throw untrusted();
    const { name } = records[0] ?? findPage(here, input.name);
    await context.write(async (writer) => {
      for (const { id } of records) await erase(writer, id, here.folder.checkout);
      return records[0]!.id;
    });
    const left = here.folder.draftsOf?.(name) ?? [];
    for (const { id } of records) left.push(...(await eraseCopies(context, pageType, id)));
    const rest = "the file itself in each checkout, git's history, earlier exports, and agents' transcripts";
    return { name, unreachable: [...new Set(left), rest] };
  },
});

async function erase(writer: Writer, id: string, checkout: string): Promise<void> {
  const page = (await stateOf<LoggedPage>(writer.transaction, id))!;
  if (page.status !== "purged") {
    const erased = erasedOf(id, textsIn(parseHistory(await writer.transaction.eventsOf(id))));
    const payload = { project: page.project, name: page.name, checkout, erased };
    await writer.commit(pageType, page, [{ type: PAGE_PURGED, payload }]);
  }
  await writer.transaction.blank(id, PAGE_PURGED);
}

function* textsIn(history: readonly LogEvent[]): Generator<{ text: string; fresh?: boolean }> {
  for (const { payload } of unpacked(history)) {
    const { text, fresh } = (payload ?? {}) as { text?: string; fresh?: boolean };
    if (text !== undefined) yield { text, fresh };
  }
}
