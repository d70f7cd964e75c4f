import { EXIT_CODES, invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Invocation, Loaded } from "../../engine/command.js";
import { asFlag, flag, list, nonBlankText, phrase, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { lines } from "../../engine/text.js";
import type { Preview } from "../../features/team/move/preview.js";
import { showMoved, showPin, showPreview, showTaken } from "../../features/team/move/text.js";
import { absolutePath } from "../../machine/paths.js";
import { type Backend, readBackend } from "../remote/backend.js";
import { ServerConnection } from "../remote/connection.js";
import { moveIn, moveOut, obstacleIn } from "../remote/move.js";
import { backendIn, SERVER_FIELDS } from "./backend.js";

const IN_FIELDS = {
  ...SERVER_FIELDS,
  project: list("A project to move, by name. Where nothing is chosen, that of the working directory", "list"),
  allProjects: flag("Move every project"),
  global: flag("Move what belongs to no project, with your profile and all your agents"),
  without: list("A record to leave out, by id", "commas"),
  allow: asFlag(list("The code of a finding that is no secret", "commas"), { placeholder: "ID" }),
  snapshot: phrase("Move exactly what an earlier preview showed, by the id that it printed"),
  dryRun: flag("Only show the preview"),
  yes: flag("Do not ask first"),
};

const OUT_FIELDS = {
  folder: required(nonBlankText("The local home, new or existing", LIMITS.pathBytes)),
  ...SERVER_FIELDS,
};

export const moveInCommand: Loaded = {
  summary:
    "Preview this home's projects, then copy them into an empty workspace, all or nothing. Humans with the admin scope only",
  fields: IN_FIELDS,
  async run(invocation) {
    const { terminal, home } = invocation;
    const { url, workspace, dryRun, yes, ...choice } = parseInput(IN_FIELDS, invocation.input);
    if (choice.allProjects && choice.project?.length)
      throw invalidField("project", "contradicts --all-projects", "Give only one of them.");
    const { allow = [], ...server } = serverOf(invocation, { url, workspace });

    async function consents(preview: Preview): Promise<boolean> {
      if (dryRun) return false;
      // As JSON, the one result or failure holds the preview.
      if (!terminal.json) await terminal.result({ ...preview, ...server }, showPreview);
      if (obstacleIn(preview)) return true;
      if (yes) return invocation.confirmHuman("share projects with a workspace").then(() => true);
      if (!terminal.canAsk)
        throw new RookeryError(
          "unconfirmed",
          "The move is not confirmed, so nothing was sent.",
          showPin(preview),
          {
            details: { ...preview },
          },
        );
      await terminal.confirm("Every member will read what is not yours alone, with its history.");
      return true;
    }

    const route = {
      link: new ServerConnection(server),
      home,
      cwd: process.cwd(),
      progress: terminal.progress,
    };
    const allowed = { ...choice, allow: [...allow, ...(choice.allow ?? [])] };
    const { moved, ...preview } = await moveIn(route, allowed, consents);
    if (moved) {
      await terminal.result({ ...server, ...preview, moved }, showMoved);
      return undefined;
    }
    const obstacle = obstacleIn(preview);
    await terminal.result({ ...server, ...preview }, (result, paint) =>
      lines(showPreview(result, paint), obstacle?.message ?? `Nothing was sent. ${showPin(result)}`),
    );
    return obstacle && EXIT_CODES[obstacle.code];
  },
};

export const moveOutCommand: Loaded = {
  summary: "Copy all that you may read in a workspace into a local home. It only adds. Humans only",
  fields: OUT_FIELDS,
  async run(invocation) {
    const { terminal } = invocation;
    const { folder, ...named } = parseInput(OUT_FIELDS, invocation.input);
    const link = new ServerConnection(serverOf(invocation, named));
    const home = absolutePath(folder, "folder");
    const local = readBackend(home) === undefined;
    await invocation.confirmHuman("add a workspace's events to a home");
    const taken = await moveOut({ link, home, progress: terminal.progress });
    await terminal.result({ home, local, ...taken }, showTaken);
    return undefined;
  },
};

/** The one that the flags name, or else the home's own. */
function serverOf({ home, agent, harness }: Invocation, named: Partial<Backend>): Backend {
  if ((agent ?? harness) !== undefined)
    throw new RookeryError(
      "forbidden",
      "Only a human can move memory into or out of a workspace.",
      "Ask the user to run it in a terminal.",
    );
  const own = (named.url ?? named.workspace) === undefined ? readBackend(home) : undefined;
  return { ...backendIn(own ?? named), allow: own?.allow };
}
