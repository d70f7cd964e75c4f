import { existsSync, realpathSync } from "node:fs";
import type { Service } from "../../app.js";
import { checksum } from "../../core/digest.js";
import { messageOf, RookeryError } from "../../core/errors.js";
import { withoutPrivate } from "../../core/secrets/private.js";
import { clip } from "../../core/text.js";
import { VERSION } from "../../core/version.js";
import type { HomeOptions } from "../../engine/home-options.js";
import { pruneTrails } from "../../features/projects/local/trails.js";
import { branchOf, findRepository } from "../../machine/repository.js";
import { Conversation, type Notes, notesOn, pruneConversations } from "./conversation.js";
import { type Reply, replyTo } from "./dialects.js";
import { noteFailure } from "./failures.js";
import { foldersOf, follow } from "./follow.js";
import type { Harness } from "../harness.js";
import { readPayload } from "./input.js";
import { act } from "./moments.js";
import { type HookCall, readCall } from "./payload.js";
import type { Scene } from "./scene.js";
import { keptName } from "./turns.js";

export interface HookHost {
  /** The harness that the hook was registered with. */
  readonly harness: Harness;
  readonly home: string;
  /** Stands in for that harness's own agent. */
  readonly agent?: string;
  readonly connect: (options: HomeOptions) => Service;
}

/** From the start of the process, with room to end it. */
const DEADLINE_MS = 1700;
const INPUT_WAIT_MS = 1200;
const BUSY_WAIT_MS = 600;
/** Two registrations get one event within this time of each other. */
const ECHO_MS = 10_000;

const elapsed = (): number => process.uptime() * 1000;

/** Answers the event on standard input. It never fails, and never takes longer than its deadline. */
export async function runHook(host: HookHost): Promise<Reply> {
  let call: HookCall | undefined;
  try {
    const payload = await within(
      Math.max(INPUT_WAIT_MS, elapsed() + 100),
      "Its input did not arrive whole",
      readPayload(),
    );
    if (payload.rookery_probe === true) return await probe(host);
    call = readCall(payload, host.harness);
    if (host.harness.chats) {
      const { isSharedChat, replyInSharedChat } = await import("./shared-chat.js");
      const judging = isSharedChat(host.home, host.harness, payload, process.env);
      if (await within(DEADLINE_MS, "Its conversation stayed locked", judging))
        return replyInSharedChat(host.harness, call);
    }
    if (!call || call.moment === "tool") return host.harness.dialect.silence();
    const deadline = call.deadlineMs ?? DEADLINE_MS;
    return await within(deadline, `${call.event} took too long`, answer(host, call, deadline));
  } catch (error) {
    noteFailure(host.home, call?.harness ?? host.harness.name, error);
    return (call ?? host.harness).dialect.silence(call?.moment);
  }
}

async function answer(host: HookHost, call: HookCall, deadline: number): Promise<Reply> {
  const now = Date.now() - elapsed();
  const { harness, session, subagent } = call;
  const cwd = call.cwd !== undefined && existsSync(call.cwd) ? realpathSync.native(call.cwd) : process.cwd();
  const agent = (harness === host.harness.name && host.agent) || harness;
  const trail = follow(host.home, call, agent, cwd);
  // Shell commands are many, and there is nothing to say of one.
  if (call.words.length > 0) return replyTo(call, {});
  const conversationName = `${harness}-${session ?? cwd}${subagent ? `/${subagent}` : ""}`;
  const noted = notesOn(host.home, conversationName);
  const serviceIn = (folder: string): Service =>
    host.connect({
      actor: { kind: "agent", id: agent },
      cwd: folder,
      source: { harness, session: session && clip(session, 200), ...keptBranch(folder, noted) },
      busyWaitMs: BUSY_WAIT_MS,
      semantic: false,
      // Indexing does not yield to timers.
      onProgress: (task) => {
        if (elapsed() > deadline - 200)
          throw new RookeryError(
            "busy",
            `${task} takes too long for a hook.`,
            "The next one goes on with it.",
          );
      },
    });
  const service = serviceIn(cwd);
  const { moments, pages } = await service.run("hooks.status");
  const conversation = await Conversation.hold(host.home, conversationName);
  try {
    const { notes } = conversation;
    if (isEcho(notes, call, host.harness, now)) return replyTo(call, {});
    const scene: Scene = {
      call,
      ...foldersOf(trail, cwd),
      notes,
      service,
      serviceIn,
      pages,
      now,
      isOn: (name) => moments[name].on,
      msLeft: () => deadline - elapsed(),
      warn: (problem) => noteFailure(host.home, harness, new Error(problem)),
    };
    const said = await act(scene);
    const isSaved = conversation.save();
    if (isSaved && call.moment === "start")
      for (const prune of [pruneConversations, pruneTrails]) prune(host.home);
    if ((pages !== undefined || scene.above) && ["stop", "answer", "end"].includes(call.moment)) {
      const logging = (await import("./page-edits.js")).logPageEdits(host.home, scene);
      await within(deadline - 200, "Logging the pages took too long", logging).catch(() => {});
    }
    // Closing takes a rebuild one step further, which is not worth the answer.
    await within(deadline - 100, "Closing took too long", service.close()).catch(() => {});
    if (call.moment === "end") (await import("./last-sync.js")).syncAtEnd(host.home, agent, cwd);
    // A reminder that could not be noted might be given for ever.
    return replyTo(call, isSaved ? said : { ...said, step: undefined });
  } finally {
    conversation.release();
  }
}

/** Every event notes its branch, which the agent may have named after a private word. */
function keptBranch(folder: string, notes: Notes): { branch?: string } {
  const repository = notes.privateMarks && findRepository(folder);
  const branch = repository && branchOf(repository);
  return branch === undefined ? {} : { branch: keptName(branch, notes) };
}

/** Whether another registration has just handled this same event. If not, this one now has. */
function isEcho(notes: Notes, call: HookCall, { name, pluginVariable }: Harness, now: number): boolean {
  const via = pluginVariable && process.env[pluginVariable] ? `${name} plugin` : name;
  const event = checksum(
    JSON.stringify([
      call.event,
      withoutPrivate(call.prompt?.slice(0, 1000) ?? ""),
      call.files,
      call.repeats,
      call.compacts,
    ]),
  );
  const recent = notes.handled.filter(({ at }) => Math.abs(now - at) < ECHO_MS);
  if (recent.some((one) => one.checksum === event && one.via !== via)) return true;
  notes.handled = [...recent, { checksum: event, via, at: now }].slice(-50);
  return false;
}

/** Tells `setup --status` and `doctor` that the registered command starts, and can read its home. */
async function probe({ harness, home, connect }: HookHost): Promise<Reply> {
  const service = connect({ actor: undefined, busyWaitMs: BUSY_WAIT_MS });
  const problem = await service.run("hooks.status").then(() => undefined, messageOf);
  await service.close();
  return {
    stdout: `${JSON.stringify({ rookery: VERSION, harness: harness.name, home, ok: problem === undefined, problem })}\n`,
  };
}

function within<Result>(deadline: number, problem: string, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`${problem}, so the hook gave up after ${Math.round(deadline)} ms.`)),
      Math.max(1, deadline - elapsed()),
    );
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
