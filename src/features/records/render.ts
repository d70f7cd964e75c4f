import { actorName } from "../../core/actors.js";
import { shortId } from "../../core/ids.js";
import { STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { plain } from "../../core/markdown.js";
import type { Selection } from "../../core/selection.js";
import { plural } from "../../core/text.js";
import { limit } from "../../engine/fields.js";
import { findStates, scanRecords, stateOf } from "../../engine/find.js";
import { type Context, operation } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import { entriesOf, type Profile, profileRecordId } from "../agents/index.js";
import { type Memory, renderMemories, SCOPE_FIELDS, selectMemories } from "../memory/index.js";
import { projectName } from "../projects/index.js";
import { labelOfWork, summariseWork, type Todo } from "../work/index.js";

const PAGE = 256;

export const render = operation({
  summary: "Print the profile, the open todos and the current memories as Markdown",
  fields: { agent: SCOPE_FIELDS.agent, allProjects: SCOPE_FIELDS.allProjects, limit: limit(LIMITS.render) },
  readOnly: true,
  served: true,
  run: (
    context,
    { limit: most = LIMITS.render.usual, ...scope },
  ): Promise<{ text: string; omitted: number }> =>
    context.read(async (snapshot) => {
      const selection = await selectMemories(context, snapshot, { ...scope, kind: [...STATEMENT_KINDS] });
      return rendered(context, snapshot, selection, { most, agent: scope.agent });
    }),
});

interface RenderOptions {
  readonly most: number;
  readonly agent?: string;
  /** What it turns down is left out without a word. */
  readonly include?: (record: Memory | Todo) => boolean;
}

export async function rendered(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
  { most, agent, include = () => true }: RenderOptions,
): Promise<{ text: string; omitted: number }> {
  const memories = { ...selection, statuses: ["current"] };
  const todos = { ...selection, types: ["todo"] as const, kinds: undefined, statuses: ["assigned", "open"] };

  const byProject = new Map<string | undefined, Memory[]>();
  let [seen, count, room] = [0, 0, LIMITS.render.bytes];
  for await (const { state } of scanRecords(snapshot, memories, PAGE)) {
    const memory = state as Memory;
    room -= Buffer.byteLength(JSON.stringify(memory.content));
    if (count === most || room < 0) break;
    seen += 1;
    if (!include(memory)) continue;
    const { project } = memory.placement;
    (byProject.get(project) ?? byProject.set(project, []).get(project)!).push(memory);
    count += 1;
  }
  const open = await findStates<Todo>(snapshot, todos, most);
  const parts = [
    `# ${agent === undefined ? "Memory" : `The memory of ${plain(agent)}`}`,
    ...(agent === undefined ? await profileOf(context, snapshot) : []),
    ...(await todosOf(context, snapshot, open.filter(include))),
  ];
  for (const [project, some] of byProject)
    parts.push(...renderMemories((await projectName(snapshot, project)) ?? "For all projects", some));

  const omitted = (await snapshot.count(memories)) - seen + (await snapshot.count(todos)) - open.length;
  if (parts.length === 1) parts.push("Nothing is remembered here yet.");
  if (omitted > 0)
    parts.push(
      `${plural(omitted, "older record")} left out. A higher limit shows more, and \`rookery export\` has all.`,
    );
  return { text: parts.join("\n\n"), omitted };
}

async function profileOf({ principal: { person } }: Context, snapshot: Snapshot): Promise<string[]> {
  const entries = entriesOf(
    person === undefined ? undefined : await stateOf<Profile>(snapshot, profileRecordId(person)),
  );
  const lines = entries.map(
    ({ key, value, author }) => `- _${plain(key)}_: ${plain(value)} _(by ${plain(actorName(author))})_`,
  );
  return lines.length > 0 ? ["## The user", lines.join("\n")] : [];
}

async function todosOf({ now }: Context, snapshot: Snapshot, todos: readonly Todo[]): Promise<string[]> {
  const lines = [];
  for (const todo of todos)
    lines.push(
      `- \`${plain(shortId(todo.id))}\` ${plain(todo.title)} _(${plain(labelOfWork(await summariseWork(snapshot, todo, now)))})_`,
    );
  return lines.length > 0 ? ["## Todos", lines.join("\n")] : [];
}
