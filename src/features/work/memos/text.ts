import { actorName } from "../../../core/actors.js";
import { oneLine } from "../../../core/text.js";
import { shortTime } from "../../../core/time.js";
import type { Listed } from "../../../engine/listed.js";
import type { Paint } from "../../../engine/paint.js";
import { idOf, indented, lines, moreAt } from "../../../engine/text.js";
import { showWork } from "../text.js";
import type { MemoRead, ThreadEntry } from "./operations.js";

export function showMemoRead(
  { id, status, author, at = "", subject = "", body = "" }: MemoRead,
  paint: Paint,
): string {
  const label = [author && `memo by ${actorName(author)}`, shortTime(at), status].filter(Boolean).join(", ");
  return lines(
    `${idOf(id, paint)} ${paint("dim", label)}`,
    `    ${paint("bold", oneLine(subject))}`,
    indented(body),
  );
}

export function showThread({ items, cursor }: Listed<ThreadEntry>, paint: Paint): string {
  const entries = items.map((item) =>
    lines(
      showWork(item, paint),
      indented(item.body),
      item.truncated && paint("dim", "  `get` shows the rest."),
    ),
  );
  return lines(...entries, moreAt(cursor, paint));
}
