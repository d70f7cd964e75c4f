import { at, textAt } from "../../core/objects.js";
import {
  momentOf,
  NO_MESSAGE,
  OF_A_SUBAGENT,
  threadOf,
} from "../../features/import/formats/conversations/thread.js";
import { transcripts } from "../../features/import/formats/conversations/transcripts.js";
import type { ProjectHint } from "../../features/import/formats/entry.js";
import { jsonLines, jsonOf, type SourceLine, startOf } from "../../features/import/formats/files.js";
import type { Source, SourceFile } from "../../features/import/formats/source.js";
import { ignored, listOf, rowOf, unreadable } from "../../features/import/formats/values.js";
import { messageIn } from "./messages.js";

const HEADER_LENGTH = 1000;
const SPEAKER = /"type"\s*:\s*"(?:user|gemini)"/;
/** In the JSON of the message with which the harness opens a conversation. */
const WORKSPACE = /\*\*Workspace Directories:\*\*\\n +- ((?:[^"\\]|\\\\){1,4096})\\n/;

export const gemini = transcripts({
  name: "gemini",
  title: "Gemini CLI",
  places: ["~/.gemini/tmp", "$GEMINI_CLI_HOME/.gemini/tmp"],
  alsoNamed: /(?:^|\/)session-[^/]*\.json$/i,
  isOne(start) {
    const has = (field: string): boolean => start.slice(0, HEADER_LENGTH).includes(`"${field}"`);
    return has("sessionId") && (has("projectHash") || (has("startTime") && SPEAKER.test(start)));
  },
  async *entriesIn(file, source) {
    const start = await startOf(file);
    let entryOf: ReturnType<typeof threadOf> | undefined;
    // A message is written again whenever its tool calls change.
    const taken = new Set<unknown>();
    // A `$patch` is not followed: on resuming, it removes each prompt that a hook added to.
    for await (const { place, value, problem } of isWhole(start)
      ? linesOfWhole(file)
      : jsonLines(file, "verbatim")) {
      if (!entryOf && at(value, "kind") === "subagent") {
        yield ignored(file.name, OF_A_SUBAGENT);
        return;
      }
      const [id, message] = [at(value, "id"), messageIn(value)];
      entryOf ??= threadOf({
        agent: "gemini",
        id: textAt(value, ["sessionId"]) ?? file.name,
        project: await projectOf(file, start, source),
      });
      if (problem !== undefined) yield unreadable(place, problem);
      else if (!message || taken.has(id)) yield ignored(place, NO_MESSAGE);
      else {
        const entry = entryOf({ ...message, place, id, at: momentOf(at(value, "timestamp")) });
        if (entry.type === "memory" && id !== undefined) taken.add(id);
        yield entry;
      }
    }
  },
});

/** Earlier releases wrote one object, with a list of messages. */
function isWhole(start: string): boolean {
  return /^\s*\{(?:\s*\n|[^\n{]*"messages"\s*:)/.test(start);
}

async function* linesOfWhole(file: SourceFile): AsyncGenerator<Omit<SourceLine, "number">> {
  const { messages, ...header } = rowOf(await jsonOf(file, "verbatim"));
  yield { place: file.name, value: header };
  for (const [index, value] of listOf(messages).entries())
    yield { place: `${file.name}, message ${index + 1}`, value };
}

async function projectOf(file: SourceFile, start: string, source: Source): Promise<ProjectHint | undefined> {
  const marker = source.file(file.name.replace(/(?:chats\/)?[^/]*$/, ".project_root"));
  const folder = marker
    ? (await startOf(marker)).trim()
    : WORKSPACE.exec(start)?.[1]?.replaceAll("\\\\", "\\");
  if (folder) return { folder };
  const parts = `${source.path}/${source.only ? "" : file.name}`.split(/[\\/]+/).filter(Boolean);
  const name = parts.at(-2) === "chats" ? parts.at(-3) : undefined;
  // Earlier releases named the folder by a hash of the project's path.
  return name === undefined || /^[0-9a-f]{64}$/.test(name) ? undefined : { name };
}
