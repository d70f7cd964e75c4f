// Conversations as each tool writes them.

export const timeAt = (second) => new Date(Date.UTC(2026, 2, 1, 9, 0, second)).toISOString();

/** Each line is a type, its content and any other fields. A line's id follows from its place. */
export function claudeLines(sessionId, lines, cwd = "/work/shop", ids = sessionId) {
  return [
    { type: "queue-operation", operation: "enqueue", sessionId },
    ...lines.map(([type, content, extra], index) => ({
      type,
      message: { role: type, content },
      uuid: `${ids}-${index}`,
      isSidechain: false,
      timestamp: timeAt(index),
      sessionId,
      cwd,
      ...extra,
    })),
  ];
}

export const codexMeta = (id, extra = {}) => ({
  type: "session_meta",
  payload: { id, cwd: "/work/shop", ...extra },
});

export function codexSaid(role, texts, second = 0, extra = {}) {
  const content = [texts]
    .flat()
    .map((text) => ({ type: role === "assistant" ? "output_text" : "input_text", text }));
  return {
    timestamp: timeAt(second),
    type: "response_item",
    payload: { type: "message", role, content },
    ...extra,
  };
}

/** Each node is an id, its parent, a role, a text and any other fields of the message. */
export function chatgptTalk(id, nodes, current = nodes.at(-1)[0]) {
  const mapping = { root: { message: null, parent: null, children: [] } };
  for (const [index, [node, parent, role, text, extra]] of nodes.entries()) {
    const content = { content_type: "text", parts: [text] };
    const message = {
      author: { role },
      create_time: 1_680_000_000.25 + index,
      recipient: "all",
      content,
      ...extra,
    };
    mapping[node] = { message, parent, children: [] };
    mapping[parent].children.push(node);
  }
  return { title: `About ${id}`, create_time: 1_680_000_000, mapping, current_node: current, id };
}

export const memoriesIn = (entries) => entries.filter(({ type }) => type === "memory");

export const dialogueIn = (entries) =>
  memoriesIn(entries).map(({ author, fields }) => `${author.id ?? "user"}: ${fields.text}`);
