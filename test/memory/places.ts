import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { newHome, texts } from "../support/scratch.js";

/** A home, and folders beside it. Every memory of `say` has the word "note", which `seen` asks for. */
export function newPlaces(place = newHome()) {
  const dir = (...parts) => {
    mkdirSync(join(place.folder, ...parts), { recursive: true });
    return join(place.folder, ...parts);
  };
  return {
    ...place,
    dir,
    say: async (cwd, text, extra = {}) => (await place.human({ cwd })).remember({ text, ...extra }),
    seen: async (cwd) => (await texts(await place.human({ cwd }), "note")).toSorted(),
    /** A command in the shell of a Claude Code conversation. */
    shell: (cwd, args, session = "one") =>
      place.json(args, { cwd, env: { ...place.env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session } }),
  };
}
