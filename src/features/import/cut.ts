import type { Transaction } from "../../store/port.js";
import { importCount, ledgerEntry, saveEntry } from "./ledger.js";

/** After a repair, other events get the sequences past `last`, and no undo may take those for an import's. */
export async function cutImportsAt(transaction: Transaction, last: number): Promise<void> {
  for (let id = await importCount(transaction); id > 0; id -= 1) {
    const entry = await ledgerEntry(transaction, id);
    if (!entry?.spans.some(([, end]) => end > last)) continue;
    const spans = entry.spans.map(([start, end]): [number, number] => [
      Math.min(start, last),
      Math.min(end, last),
    ]);
    await saveEntry(transaction, { ...entry, spans });
  }
}
