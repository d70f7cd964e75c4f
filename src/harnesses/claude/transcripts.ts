import { at, textAt } from "../../core/objects.js";
import {
  momentOf,
  NO_MESSAGE,
  OF_A_SUBAGENT,
  threadOf,
} from "../../features/import/formats/conversations/thread.js";
import { transcripts } from "../../features/import/formats/conversations/transcripts.js";
import { jsonLines } from "../../features/import/formats/files.js";
import { ignored, unreadable } from "../../features/import/formats/values.js";
import { messageIn } from "./messages.js";

const OWN_LINE =
  /"(?:parentUuid|leafUuid|isSidechain)"\s*:|"type"\s*:\s*"(?:queue-operation|file-history-snapshot|api-request-route)"/;
const SPEAKER = /"type"\s*:\s*"(?:user|assistant)"/;

export const claudeCode = transcripts({
  name: "claude-code",
  title: "Claude Code",
  places: ["~/.claude/projects", "$CLAUDE_CONFIG_DIR/projects"],
  isOne: (start) => OWN_LINE.test(start) || (SPEAKER.test(start) && /"message"\s*:\s*\{/.test(start)),
  async *entriesIn(file) {
    let entryOf: ReturnType<typeof threadOf> | undefined;
    for await (const { place, value, problem } of jsonLines(file, "verbatim")) {
      const message = messageIn(value);
      if (problem !== undefined) yield unreadable(place, problem);
      else if (!message) yield ignored(place, at(value, "isSidechain") ? OF_A_SUBAGENT : NO_MESSAGE);
      else {
        // Later lines have the folder that the shell has moved to.
        const folder = textAt(value, ["cwd"]);
        entryOf ??= threadOf({
          agent: "claude",
          id: textAt(value, ["sessionId", "uuid"]) ?? file.name,
          project: folder === undefined ? undefined : { folder },
        });
        yield entryOf({ ...message, place, id: at(value, "uuid"), at: momentOf(at(value, "timestamp")) });
      }
    }
  },
});
