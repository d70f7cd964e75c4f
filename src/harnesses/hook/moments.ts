import { isNotice, isReminder } from "../../features/conversations/own-text.js";
import { contextFor } from "./context.js";
import type { Answer } from "./dialects.js";
import type { Scene } from "./scene.js";
import { noteAnswer, notePrompt } from "./turns.js";

/** What Rookery does at one moment of a conversation. */
export async function act(scene: Scene): Promise<Answer> {
  const { call, notes, isOn, now } = scene;
  const { lacksStart } = call.dialect;
  if (call.compacts) notes.shown = [];
  if (call.moment === "start" || (call.compacts && lacksStart !== "never")) notes.needsBrief = true;
  if (lacksStart === "always") notes.needsBrief = call.opens ?? notes.needsBrief ?? true;
  if (entersProject(scene)) notes.needsBrief = true;

  switch (call.moment) {
    case "start":
      // A compaction falls in the middle of a turn.
      if (!call.compacts) notes.turnStartedAt = now;
      return { context: await contextFor(scene) };
    case "prompt": {
      const prompt = call.prompt ?? "";
      // A notice tells of what a background task has done since the last turn ended.
      notes.turnStartedAt = isNotice(prompt) ? (notes.turnStartedAt ?? now) : now;
      notes.workingSince ??= notes.turnStartedAt;
      notes.aside = isReminder(prompt);
      if (isOn("handoff")) await notePrompt(scene, prompt);
      return { context: await contextFor(scene, prompt) };
    }
    case "edit":
      return { context: await contextFor(scene) };
    case "stop":
    case "answer":
      return endTurn(scene);
    default:
      if (isOn("handoff")) await (await import("./handoff.js")).handOff(scene);
      return {};
  }
}

/** A conversation from above a project gets that one's brief with its first edit there. A glance at a file is not worth it. */
function entersProject({ call, notes, cwd, above }: Scene): boolean {
  const mark = `brief ${cwd}`;
  const isDue = call.moment === "start" || (call.edits && call.files.length > 0);
  if (!isDue || !above?.projects.includes(cwd) || notes.shown.includes(mark)) return false;
  notes.shown.push(mark);
  return true;
}

async function endTurn(scene: Scene): Promise<Answer> {
  const { call, notes, isOn, now } = scene;
  const handsOff = call.dialect.handsOffAt === call.moment;
  // Elsewhere an answer may fall in the middle of a turn.
  const ends = handsOff || call.moment === "stop";
  if (isOn("handoff")) {
    await noteAnswer(scene);
    if (ends)
      await (await import("./turn-files.js")).noteFiles(
        scene,
        notes.workingSince ?? notes.turnStartedAt,
        true,
      );
    if (handsOff) await (await import("./handoff.js")).handOff(scene);
  } else notes.workingSince = undefined;
  if (call.moment === "answer") return {};
  const step = await (await import("./reminder.js")).reminderFor(scene);
  notes.turnStartedAt = now;
  notes.aside = step !== undefined;
  return { step };
}
