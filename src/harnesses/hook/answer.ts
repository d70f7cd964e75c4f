import { existsSync, realpathSync } from "node:fs";
import type { Service } from "../../app.js";
import { RookeryError } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import { pruneTrails } from "../../features/projects/local/trails.js";
import { branchOf, findRepository } from "../../machine/repository.js";
import type { HookDeadline } from "./deadline.js";
import { type Reply, replyTo } from "./dialects.js";
import { claimEvent } from "./echo.js";
import { noteFailure } from "./failures.js";
import { foldersOf, follow } from "./follow.js";
import type { Hook } from "./hook.js";
import type { HookHost } from "./host.js";
import { act } from "./moments.js";
import type { HookCall } from "./payload.js";
import type { ConversationState } from "./state.js";
import { pruneStates, readState, stateFileOf, updateState } from "./state-file.js";
import { keptName } from "./turns.js";

export const BUSY_WAIT_MS = 600;

/** All the effects around the handler of an event: opens the services, loads and saves the state, and tidies up. */
export async function answer(host: HookHost, call: HookCall, deadline: HookDeadline): Promise<Reply> {
  const { home } = host;
  const now = Date.now() - host.elapsedMs();
  const cwd = call.cwd !== undefined && existsSync(call.cwd) ? realpathSync.native(call.cwd) : host.cwd();
  const agent = (call.harness === host.harness.name && host.agent) || call.harness;
  const trail = follow(host, call, agent, cwd);
  // Shell commands are many, and there is nothing to say of one.
  if (call.words.length > 0) return replyTo(call, {});

  const file = stateFileOf(home, call, cwd);
  const { serviceIn, closeAll } = servicesFor(host, call, agent, readState(file), deadline);
  try {
    const service = serviceIn(cwd);
    const { moments, pages } = await service.run("hooks.status");
    const hook: Hook = {
      call,
      ...foldersOf(trail, cwd),
      service,
      serviceIn,
      pages,
      now,
      isOn: (name) => moments[name].on,
      msLeft: () => deadline.msLeft(),
      warn: (problem) => noteFailure(home, call.harness, new Error(problem)),
    };
    const outcome = await updateState(file, async (before) => {
      const claimed = claimEvent(host, call, now, before);
      const acted = claimed && (await act(hook, claimed));
      // What comes too late is never shown, so it must not count as shown.
      return acted && !deadline.isMissed ? acted : { state: before, answer: undefined };
    });
    const { answer: said, isSaved } = outcome;
    if (!said) return replyTo(call, {});
    if (isSaved && call.moment === "start") for (const prune of [pruneStates, pruneTrails]) prune(home);
    if ((pages !== undefined || hook.above) && ["stop", "answer", "end"].includes(call.moment)) {
      const logging = (await import("./page-edits.js")).logPageEdits(home, hook);
      await deadline
        .earlierBy(200)
        .race("Logging the pages took too long", logging)
        .catch(() => {});
    }
    await closeAll();
    if (call.moment === "end") (await import("./last-sync.js")).syncAtEnd(host, agent, cwd);
    // A reminder that could not be noted might be given for ever.
    return replyTo(call, isSaved ? said : { ...said, step: undefined });
  } finally {
    await closeAll();
  }
}

/** Connects as the conversation's agent. `closeAll` closes what was opened since its last call. */
function servicesFor(
  { connect }: HookHost,
  { harness, session }: HookCall,
  agent: string,
  state: ConversationState,
  deadline: HookDeadline,
): { serviceIn: (folder: string) => Service; closeAll: () => Promise<void> } {
  const open: Service[] = [];
  // Indexing does not yield to timers, so it has to be stopped from within.
  const onProgress = (task: string): void => {
    if (deadline.msLeft() < 200)
      throw new RookeryError("busy", `${task} takes too long for a hook.`, "The next one goes on with it.");
  };
  return {
    serviceIn(cwd) {
      const source = { harness, session: session && clip(session, 200), ...keptBranch(cwd, state) };
      const actor = { kind: "agent", id: agent } as const;
      const service = connect({ actor, cwd, source, busyWaitMs: BUSY_WAIT_MS, semantic: false, onProgress });
      open.push(service);
      return service;
    },
    async closeAll() {
      if (open.length === 0) return;
      // Closing takes a rebuild one step further, which is not worth a late answer.
      const closing = Promise.all(open.splice(0).map((service) => service.close()));
      await deadline
        .earlierBy(100)
        .race("Closing took too long", closing)
        .catch(() => {});
    },
  };
}

/** Every event notes its branch, which the agent may have named after a private word. */
function keptBranch(folder: string, state: ConversationState): { branch?: string } {
  const repository = state.privateMarks && findRepository(folder);
  const branch = repository && branchOf(repository);
  return branch === undefined ? {} : { branch: keptName(branch, state) };
}
