import type { Entry, Importer, MemoryEntry } from "../entry.js";
import { unreadableFile } from "../files.js";
import type { Source, SourceFile } from "../source.js";
import {
  details,
  ignored,
  joined,
  labelOf,
  labelsOf,
  type Row,
  requireFile,
  rowsOf,
  timeOf,
  unreadable,
  wordsOf,
} from "../values.js";
import { fitted } from "./fit.js";

const FILE = "claude-mem.db";
const KINDS = new Map([
  ["decision", "decision"],
  ["discovery", "fact"],
  ["bugfix", "lesson"],
]);

export const claudeMem: Importer = {
  name: "claude-mem",
  places: ["$CLAUDE_MEM_DATA_DIR/claude-mem.db", "~/.claude-mem/claude-mem.db"],
  async recognises(source) {
    const database = await fileIn(source)?.database();
    return ["observations", "sdk_sessions"].every((table) => database?.columns(table).length);
  },
  read: (source) => fitted(read(requireFile(fileIn(source), source, FILE))),
};

function fileIn(source: Source): SourceFile | undefined {
  return source.only ?? source.file(FILE);
}

/** Old stores have other names for both ids of a session. */
function sessionIdOf(row: Row): unknown {
  return row.memory_session_id ?? row.sdk_session_id;
}

async function* read(file: SourceFile): AsyncGenerator<Entry> {
  const database = await file.database();
  // Its version rises with every table that it adds, so the columns say whether it can be read.
  const columns = database?.columns("observations") ?? [];
  if (!columns.includes("created_at") || !["text", "narrative"].some((name) => columns.includes(name))) {
    const version = [...rowsOf(database, "schema_versions")].at(-1)?.version;
    const problem = `is of claude-mem's schema ${labelOf(version)}, whose observations this release cannot read`;
    throw version === undefined
      ? unreadableFile(file, "is not claude-mem's database", `Give ${FILE}.`)
      : unreadableFile(file, problem, "Upgrade Rookery.");
  }
  const sessions = new Map(Array.from(rowsOf(database, "sdk_sessions"), (row) => [sessionIdOf(row), row]));
  const tables = [
    ["observations", "", observation],
    ["session_summaries", "S", summary],
  ] as const;
  for (const [table, prefix, contentOf] of tables)
    for (const row of rowsOf(database, table)) {
      const place = `${file.name}, ${table} ${labelOf(row.id)}`;
      const session = sessions.get(sessionIdOf(row) ?? "") ?? {};
      const conversation = labelOf(session.content_session_id ?? session.claude_session_id);
      const { fields, visibility } = contentOf(row);
      if (fields.text === undefined) {
        yield unreadable(place, "It has no text.");
        continue;
      }
      // A worktree is "parent/worktree".
      const name = labelOf(row.merged_into_project ?? row.project)?.split("/")[0];
      yield {
        type: "memory",
        place,
        // Every machine counts its ids from 1, and a session's id changes when it is resumed.
        key: [table, row.id, row.created_at],
        formerId: `${prefix}${labelOf(row.id)}`,
        author: { kind: "agent", id: labelOf(session.platform_source) ?? "claude" },
        at: timeOf(row.created_at),
        project: name ? { name } : undefined,
        visibility,
        captured: true,
        fields: { ...fields, thread: conversation && `claude-mem:${conversation}`, source: filesOf(row) },
      };
    }
  for (const row of rowsOf(database, "user_prompts"))
    yield ignored(
      `${file.name}, user_prompts ${labelOf(row.id)}`,
      "Prompts are left to the import of transcripts.",
    );
}

type Content = Pick<MemoryEntry, "visibility"> & { fields: Row };

function observation(row: Row): Content {
  const type = labelOf(row.type) ?? "";
  const facts = labelsOf(row.facts).map((fact) => `- ${fact}`);
  const text = joined([
    joined([labelOf(row.title), labelOf(row.subtitle)], "\n"),
    wordsOf(row.narrative),
    row.text === row.narrative ? undefined : wordsOf(row.text),
    joined(facts, "\n"),
  ]);
  return {
    fields: { text, kind: KINDS.get(type) ?? "note", tags: labelsOf(row.concepts, type) },
    visibility: /^(?:sensitive$|security_)/.test(type) ? "private" : undefined,
  };
}

function summary(row: Row): Content {
  const text = details({
    Request: row.request,
    Investigated: row.investigated,
    Learned: row.learned,
    Completed: row.completed,
    "Next steps": row.next_steps,
    Notes: row.notes,
  });
  return { fields: { text, kind: "note", tags: ["summary"] } };
}

function filesOf(row: Row): string | undefined {
  return details({
    "Files read": labelsOf(row.files_read),
    "Files changed": labelsOf(row.files_modified, row.files_edited),
    Subagent: row.agent_type,
  });
}
