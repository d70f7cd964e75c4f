import { digest } from "../../core/digest.js";
import { at, textAt } from "../../core/objects.js";
import {
  ADDED,
  momentOf,
  NO_MESSAGE,
  OF_A_SUBAGENT,
  threadOf,
} from "../../features/import/formats/conversations/thread.js";
import { transcripts } from "../../features/import/formats/conversations/transcripts.js";
import type { Entry } from "../../features/import/formats/entry.js";
import { jsonLines } from "../../features/import/formats/files.js";
import { plainName } from "../../features/import/formats/source.js";
import { ignored, unreadable } from "../../features/import/formats/values.js";
import { messageIn } from "./messages.js";

export const codex = transcripts({
  name: "codex",
  title: "Codex",
  places: [
    "~/.codex/sessions",
    "~/.codex/archived_sessions",
    "$CODEX_HOME/sessions",
    "$CODEX_HOME/archived_sessions",
  ],
  isOne: (start) =>
    /"type"\s*:\s*"(?:session_meta|response_item)"/.test(start) && /"payload"\s*:/.test(start),
  async *entriesIn(file) {
    let entryOf: ReturnType<typeof threadOf> | undefined;
    // A fork may copy its parent's lines, with new times and no ids. So a message's key is all that
    // was said up to it, since the start of the first conversation.
    let [history, hasSpoken] = [plainName(file), false];
    // An answer is known for a compaction's summary only by a later line.
    let held: { entry: Entry; text: string } | undefined;
    for await (const { place, value, problem } of jsonLines(file, "verbatim")) {
      const [type, message] = [at(value, "type"), messageIn(value)];
      if (type === "session_meta" && !hasSpoken) {
        if (!entryOf && at(value, "payload.source.subagent")) {
          yield ignored(file.name, OF_A_SUBAGENT);
          return;
        }
        const id = textAt(value, ["payload.id"]) ?? plainName(file);
        const [folder, remote] = ["cwd", "git.repository_url"].map((path) =>
          textAt(value, [`payload.${path}`]),
        );
        entryOf ??= threadOf({ agent: "codex", id, project: { folder, remote } });
        history = at(value, "payload.history_base") ? id : (textAt(value, ["payload.forked_from_id"]) ?? id);
      }
      if (held && (message || type === "compacted")) {
        const isSummary = !message && textAt(value, ["payload.message"])?.endsWith(held.text);
        yield isSummary ? ignored(held.entry.place, ADDED) : held.entry;
        held = undefined;
      }
      if (!message) {
        yield problem === undefined ? ignored(place, NO_MESSAGE) : unreadable(place, problem);
        continue;
      }
      entryOf ??= threadOf({ agent: "codex", id: plainName(file) });
      [history, hasSpoken] = [digest([history, message.role, message.parts]), true];
      const entry = entryOf({ ...message, place, key: history, at: momentOf(at(value, "timestamp")) });
      if (message.role === "user") yield entry;
      else held = { entry, text: message.parts.join("\n") };
    }
    if (held) yield held.entry;
  },
});
