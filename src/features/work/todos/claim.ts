import { actorKey } from "../../../core/actors.js";
import { hasCode, invalidField, RookeryError } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import { POOL } from "../../../core/selection.js";
import { duration, flag, idempotencyKey, limit, phrase, recordId } from "../../../engine/fields.js";
import { findOfType, readableRecord, scanRecords } from "../../../engine/find.js";
import { type Listed, pageOfRecords } from "../../../engine/listed.js";
import { type Context, operation } from "../../../engine/operation.js";
import { atVersion } from "../../../engine/versions.js";
import { waitField, waitFor } from "../../../engine/waiting.js";
import type { RecordQuery, Snapshot } from "../../../store/port.js";
import { SCOPE_FIELDS } from "../../memory/index.js";
import { projectsInScope } from "../../projects/index.js";
import { callerOf } from "../caller.js";
import { changeWork, outcomeOfWork, type WorkOutcome } from "../change.js";
import { readDuration } from "../duration.js";
import { summariseWork } from "../present.js";
import type { WorkSummary } from "../summary.js";
import { decideClaim, decideRelease, decideRenew } from "./claims.js";
import { graphFor } from "./graph.js";
import { requireUnblocked, waitsFor } from "./queue.js";
import type { Todo } from "./todo.js";
import { todoType } from "./type.js";

export interface Claimed extends WorkOutcome {
  /** `get` has the rest. */
  readonly title?: string;
}

const { allProjects } = SCOPE_FIELDS;

export const readyTodos = operation({
  summary:
    "List what you can start: your open todos and the pool's, unclaimed and unblocked, the most urgent first",
  fields: { allProjects, limit: limit(LIMITS.list), cursor: phrase("From the page before") },
  readOnly: true,
  served: true,
  run: (context, input): Promise<Listed<WorkSummary>> =>
    context.read(async (snapshot) =>
      pageOfRecords(
        snapshot,
        "ready",
        await unclaimed(context, snapshot, input.allProjects),
        input,
        async (state) => {
          const blocked = (await waitsFor(graphFor(context, snapshot), state as Todo)).length > 0;
          return blocked ? undefined : summariseWork(snapshot, state as Todo, context.now);
        },
      ),
    ),
});

export const claimTodo = operation({
  summary: "Take a todo so that nobody else starts it. Your activity renews the lease",
  fields: {
    id: { ...recordId(), description: "The next ready one unless given", required: false },
    lease: duration("How long it is held without a sign of life: 30m unless given"),
    wait: waitField("If none is ready"),
    allProjects,
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<Claimed> {
    const { id, wait, allProjects: everywhere } = input;
    if (id !== undefined && wait !== undefined)
      throw invalidField("wait", 'contradicts "id"', "Leave out the id to wait for the next ready todo.");
    const leaseMs = readLease(input.lease);
    const outcome = await (id === undefined
      ? claimNext(context, everywhere, wait, leaseMs)
      : claim(context, (snapshot) => findOfType(context, snapshot, "todo", id), leaseMs));
    // A receipt holds no stored text, so a retry finds the title in the version that was claimed.
    const claimed = await context.read(async (snapshot) => {
      const todo = (await readableRecord(context, snapshot, outcome.id)) as Todo | undefined;
      return todo && atVersion(snapshot, todo, outcome.version);
    });
    return defined({ ...outcome, title: claimed?.title });
  },
});

export const renewClaim = operation({
  summary: "Start your claim's lease anew, as before a long step",
  fields: { id: recordId(), lease: duration("Its new length"), idempotencyKey: idempotencyKey() },
  readOnly: false,
  served: true,
  run: (context, { id, lease }): Promise<WorkOutcome> =>
    changeWork(context, todoType, id, (todo, caller) => decideRenew(todo, caller, readLease(lease))),
});

export const releaseClaim = operation({
  summary: "Give up your claim on a todo. A human can free anyone's",
  fields: {
    id: recordId(),
    force: flag("Also if another of your conversations holds it"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  run: (context, { id, force }): Promise<WorkOutcome> =>
    changeWork(context, todoType, id, (todo, caller) => decideRelease(todo, caller, force)),
});

async function unclaimed(
  context: Context,
  snapshot: Snapshot,
  everywhere: boolean | undefined,
): Promise<RecordQuery> {
  const { principal, now } = context;
  return {
    reader: principal,
    types: ["todo"],
    statuses: ["open"],
    holders: [actorKey(principal.actor), ...(principal.actor.kind === "system" ? [] : [POOL])],
    projects: await projectsInScope(context, snapshot, everywhere),
    freeAt: now.getTime(),
    ranked: true,
  };
}

function claim(
  context: Context,
  find: (snapshot: Snapshot) => Promise<Todo>,
  leaseMs: number | undefined,
): Promise<WorkOutcome> {
  const caller = callerOf(context);
  return context.write(async (writer) => {
    const todo = await find(writer.transaction);
    const changes = decideClaim(todo, caller, leaseMs);
    await requireUnblocked(graphFor(context, writer.transaction), todo);
    return outcomeOfWork(await writer.commit(todoType, todo, changes), context.now);
  });
}

async function claimNext(
  context: Context,
  everywhere: boolean | undefined,
  wait: number | undefined,
  leaseMs: number | undefined,
): Promise<WorkOutcome> {
  let first = true;
  const attempt = async (): Promise<WorkOutcome> => {
    // Finding the project may run git, and other writers should not wait for that.
    const queue = await context.read((snapshot) => unclaimed(context, snapshot, everywhere));
    const next = (snapshot: Snapshot): Promise<Todo> => nextReady(context, snapshot, queue);
    // The first try may be a retry, which the writer answers. Later ones take the lock only for a ready todo.
    if (!first) await context.read(next);
    first = false;
    return claim(context, next, leaseMs);
  };
  const noneReady = (error: unknown): RookeryError => {
    if (hasCode(error, "not_found")) return error;
    throw error;
  };
  const result = await waitFor(
    context,
    wait,
    () => attempt().catch(noneReady),
    (one) => !(one instanceof RookeryError),
  );
  if (result instanceof RookeryError) throw result;
  return result;
}

async function nextReady(context: Context, snapshot: Snapshot, queue: RecordQuery): Promise<Todo> {
  for await (const { state } of scanRecords(snapshot, queue, 4))
    if ((await waitsFor(graphFor(context, snapshot), state as Todo)).length === 0) return state as Todo;
  throw new RookeryError(
    "not_found",
    "No todo is ready for you here.",
    "Accept one from your inbox, try all projects, or wait for one with `rookery todo claim --wait 60`.",
  );
}

function readLease(text: string | undefined): number | undefined {
  return text === undefined ? undefined : readDuration(text, "lease", LIMITS.leaseMs.most);
}
