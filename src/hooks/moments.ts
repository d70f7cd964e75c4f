import { contextFor } from "./context.js";
import { type Answer, DIALECTS } from "./dialects.js";
import { handOff, noteAnswer, noteRequest } from "./handoff.js";
import { requestIn } from "./own-text.js";
import type { Scene } from "./scene.js";

/** What Rookery does at one moment of a conversation. */
export async function act(scene: Scene): Promise<Answer> {
  const { call, notes, isOn, now } = scene;
  const { lacksStart, handsOffAt } = DIALECTS[call.harness];
  if (call.compacts) notes.shown = [];
  if (call.moment === "start" || (call.compacts && lacksStart !== "never")) notes.needsBrief = true;
  if (lacksStart === "always") notes.needsBrief = call.opens ?? notes.needsBrief ?? true;

  switch (call.moment) {
    case "start":
      notes.startedAt ??= now;
      // A compaction falls in the middle of a turn.
      if (!call.compacts) notes.turnStartedAt = now;
      return { context: await contextFor(scene, undefined) };
    case "prompt": {
      const request = requestIn(call.prompt ?? "");
      notes.startedAt ??= now;
      notes.turnStartedAt = now;
      notes.aside = request === undefined;
      if (request !== undefined && isOn("handoff")) await noteRequest(scene, request);
      return { context: await contextFor(scene, request) };
    }
    case "edit":
      return { context: await contextFor(scene, undefined) };
    case "stop":
    case "answer": {
      if (isOn("handoff")) await noteAnswer(scene);
      if (isOn("handoff") && handsOffAt === call.moment) await handOff(scene);
      if (call.moment === "answer") return {};
      const step = await (await import("./reminder.js")).reminderFor(scene);
      notes.turnStartedAt = now;
      notes.aside = step !== undefined;
      return { step };
    }
    default:
      if (isOn("handoff")) await handOff(scene);
      return {};
  }
}
