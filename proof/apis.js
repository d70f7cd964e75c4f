// The four streaming model APIs, as far as a harness needs them. A step is `{text}` or `{tool, args}`;
// `tokens` is the size of the conversation to report.

function anthropic({ text, tool, args, tokens }, id) {
  const usage = { input_tokens: tokens, output_tokens: 1 };
  const [block, delta] = tool
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(args) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responsesItem({ text, tool, namespace, args }, id) {
  if (!tool)
    return { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  const call = { call_id: `call_${id}`, name: tool, namespace };
  if (tool === "tool_search")
    return { type: "tool_search_call", call_id: call.call_id, execution: "client", arguments: args };
  return typeof args === "string"
    ? { type: "custom_tool_call", ...call, input: args }
    : { type: "function_call", ...call, arguments: JSON.stringify(args) };
}

function responses(step, id) {
  const usage = { input_tokens: step.tokens, output_tokens: 1, total_tokens: step.tokens + 1 };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item: responsesItem(step, id) },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}

function gemini({ text, tool, args, tokens }) {
  const parts = [tool ? { functionCall: { name: tool, args } } : { text }];
  return [
    {
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 },
    },
  ];
}

function chat({ text, tool, args, tokens }, id) {
  const call = { name: tool, arguments: JSON.stringify(args) };
  const delta = tool
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: call }] }
    : { content: text };
  return [
    { id: `chat_${id}`, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
    {
      id: `chat_${id}`,
      choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 },
    },
  ];
}

/** Codex holds MCP tools back until the model searches, and then offers them in the search's result. */
function responsesTools({ tools = [], input }) {
  const found = input.flatMap((item) => (item.type === "tool_search_output" ? item.tools : []));
  return [...tools, ...found].flatMap(
    (tool) => tool.tools?.map(({ name }) => `${tool.name}.${name}`) ?? [tool.name ?? tool.type],
  );
}

/** `tools` names what a request offers to the model; `events` is the stream that answers it with one step. */
export const APIS = [
  { route: /\/v1\/messages$/, events: anthropic, tools: ({ tools = [] }) => tools.map(({ name }) => name) },
  { route: /\/v1\/responses$/, events: responses, tools: responsesTools },
  {
    route: /:streamGenerateContent$/,
    events: gemini,
    tools: ({ tools = [] }) =>
      tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
  },
  {
    route: /\/v1\/chat\/completions$/,
    events: chat,
    tools: ({ tools = [] }) => tools.map((tool) => tool.function.name),
  },
];
