import { isNotice, isReminder } from "../../features/conversations/own-text.js";
import { contextFor } from "./context.js";
import type { HookAnswer } from "./dialects.js";
import type { Hook } from "./hook.js";
import { type ConversationState, withShown } from "./state.js";
import { withAnswer, withPrompt } from "./turns.js";

export interface Handled {
  readonly answer: HookAnswer;
  readonly state: ConversationState;
}

/** What Rookery does at one moment of a conversation. */
export async function act(hook: Hook, before: ConversationState): Promise<Handled> {
  const { call, isOn, now } = hook;
  const state = withBriefDue(hook, call.compacts ? { ...before, shown: [] } : before);
  switch (call.moment) {
    case "start":
      // A compaction falls in the middle of a turn.
      return contextFor(hook, call.compacts ? state : { ...state, turnStartedAt: now });
    case "prompt":
      return startTurn(hook, state);
    case "edit":
      return contextFor(hook, state);
    case "stop":
    case "answer":
      return endTurn(hook, state);
    default:
      return { answer: {}, state: isOn("handoff") ? await handOff(hook, state) : state };
  }
}

/** The brief is due at a start, or at what stands in for one where the harness has no such event. */
function withBriefDue({ call, cwd, above }: Hook, state: ConversationState): ConversationState {
  // A conversation from above a project gets that one's brief with its first edit there. A glance at a file is not worth it.
  const mark = `brief ${cwd}`;
  const enters = call.moment === "start" || (call.edits && call.files.length > 0);
  if (enters && above?.projects.includes(cwd) && !state.shown.includes(mark))
    return { ...withShown(state, [mark]), needsBrief: true };
  const { lacksStart } = call.dialect;
  const restarts = call.moment === "start" || (call.compacts && lacksStart !== "never");
  const needsBrief = restarts || state.needsBrief;
  return { ...state, needsBrief: lacksStart === "always" ? (call.opens ?? needsBrief ?? true) : needsBrief };
}

async function startTurn(hook: Hook, before: ConversationState): Promise<Handled> {
  const { call, isOn, now } = hook;
  const prompt = call.prompt ?? "";
  // A notice tells of what a background task has done since the last turn ended.
  const turnStartedAt = isNotice(prompt) ? (before.turnStartedAt ?? now) : now;
  const workingSince = before.workingSince ?? turnStartedAt;
  const state = { ...before, turnStartedAt, workingSince, aside: isReminder(prompt) };
  return contextFor(hook, isOn("handoff") ? await withPrompt(state, prompt) : state, prompt);
}

async function endTurn(hook: Hook, before: ConversationState): Promise<Handled> {
  const { call, isOn, now } = hook;
  const state = isOn("handoff") ? await withTurnNoted(hook, before) : { ...before, workingSince: undefined };
  if (call.moment === "answer") return { answer: {}, state };
  const step = await (await import("./reminder.js")).reminderFor(hook, state);
  const aside = step !== undefined;
  return {
    answer: { step },
    state: { ...state, turnStartedAt: now, aside, ...(aside && { remindedAt: now }) },
  };
}

/** Notes what the hand-off will tell of this turn, and saves it at once where the harness has no end event. */
async function withTurnNoted(hook: Hook, before: ConversationState): Promise<ConversationState> {
  const { call } = hook;
  const handsOff = call.dialect.handsOffAt === call.moment;
  const answered = await withAnswer(before, call);
  // Elsewhere an answer may fall in the middle of a turn.
  if (!handsOff && call.moment !== "stop") return answered;
  const { withChangedFiles } = await import("./turn-files.js");
  const noted = await withChangedFiles(hook, answered, answered.workingSince ?? answered.turnStartedAt);
  // Where git cannot tell, the next event asks about this turn again.
  const state = noted ? { ...noted, workingSince: undefined } : answered;
  return handsOff ? handOff(hook, state) : state;
}

async function handOff(hook: Hook, state: ConversationState): Promise<ConversationState> {
  return (await import("./handoff.js")).handOff(hook, state);
}
