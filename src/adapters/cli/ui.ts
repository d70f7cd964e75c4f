import { RookeryError } from "../../core/errors.js";
import type { Loaded } from "../../engine/command.js";
import { parseInput } from "../../engine/input.js";
import { UI_FIELDS, USUAL_PORT } from "../ui/settings.js";
import { openBrowser } from "./browser.js";
import { stopSignal } from "./stop-signal.js";

export const uiCommand: Loaded = {
  summary: "Open the viewer in a browser, and serve it until it is stopped. Humans only",
  fields: UI_FIELDS,
  async run({ input, terminal, home, agent, harness, confirmHuman }) {
    const settings = parseInput(UI_FIELDS, input);
    if ((agent ?? harness) !== undefined)
      throw new RookeryError(
        "forbidden",
        "Only a human can open the viewer, which shows every agent's records.",
        "Ask the user to run it in a terminal.",
      );
    await confirmHuman("open the viewer, whose token has all of a human's rights");
    const { startViewer } = await import("../ui/start.js");
    const viewer = await startViewer(home, process.cwd(), settings.port);
    const stopped = stopSignal();
    try {
      const { url, port } = viewer;
      if (settings.port === undefined && port !== USUAL_PORT)
        process.stderr.write(`Port ${USUAL_PORT} is taken, so bookmarks of it will not lead here.\n`);
      await terminal.result({ url, port }, () => `Until you press Ctrl-C, the viewer is at ${url}`);
      if (settings.open !== false) await openBrowser(viewer.ticketUrl());
      await stopped;
    } finally {
      await viewer.stop();
    }
    return undefined;
  },
};
