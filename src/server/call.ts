import type { Place } from "../api/place.js";
import { type Effects, isServed, localOnly } from "../api/protocol.js";
import { asRookeryError, invalidField, RookeryError } from "../core/errors.js";
import { quote } from "../core/text.js";
import { type Zone, ZonedDate } from "../core/time.js";
import { parseInput } from "../operations/input.js";
import { loadOperation } from "../operations/table.js";
import { type Caller, principalOf, requireScope } from "../team/access.js";
import { enrolAgent } from "../team/enrol.js";
import { isTeamOperation, loadTeamOperation } from "../team/table.js";
import { IANAZone } from "../work/libraries.js";
import { notesOver } from "./recall-notes.js";
import { sentWorkplace } from "./sent-workplace.js";
import type { Workspace } from "./workspace.js";

/** What a request asks for, whoever sent it. */
export interface Asked {
  readonly name: string;
  readonly input: unknown;
  readonly place: Place;
  readonly as?: string;
  /** The caller has gone, or the server is stopping. */
  readonly isOver: () => boolean;
  readonly firstTried?: Date;
}

export interface Call extends Asked {
  readonly caller: Caller;
}

export type Outcome = { readonly effects?: Effects } & (
  | { readonly result: unknown }
  | { readonly error: RookeryError }
);

/** Runs one operation for a caller. Routes, MCP and the stream of changes all come through here. */
export async function runCall(workspace: Workspace, call: Call): Promise<Outcome> {
  const { name, input, place, as, isOver, firstTried } = call;
  const caller = as === undefined ? call.caller : await lookingAs(workspace, call, as);
  if (isTeamOperation(name)) {
    const operation = await loadTeamOperation(name);
    requireScope(caller, operation.scope);
    const result = await operation.run(
      { ...workspace.premises(), caller },
      parseInput(operation.fields, input),
    );
    if (name.startsWith("move.")) workspace.embedSoon();
    return { result };
  }
  if (!isServed(name)) throw localOnly(quote(name));
  requireScope(call.caller, (await loadOperation(name)).readOnly ? "read" : "write");

  const zone = zoneNamed(place.timeZone ?? "UTC");
  const clock = (): Date => new ZonedDate(Date.now(), zone);
  const recallNotes = notesOver(workspace.recalls);
  const { workplace, lack, effects } = sentWorkplace(place, clock(), {
    recallNotes,
    models: place.wordsOnly ? undefined : workspace.models,
  });
  const service = workspace.service({
    principal: { ...principalOf(caller), unconfirmed: place.unconfirmed },
    workplace,
    clock,
    isOver,
    onlyLooks: as !== undefined,
    hosted: {
      workspace: workspace.name,
      allowed: place.allow ?? [],
      firstTried,
      pause: (sequence) => workspace.watch.pause(sequence),
      admitWrite() {
        // Some reads write on the side, and go on where they may not.
        requireScope(caller, "write");
        const lacking = lack();
        if (lacking) throw lacking;
        workspace.embedSoon();
      },
    },
  });
  const outcome = await service.run(name, input).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: asRookeryError(error) }),
  );
  const error = lack();
  if (!error) recallNotes.keep();
  return { ...(error ? { error } : outcome), effects: effects() };
}

/** It gives no new right: a member can get a token for any agent of theirs. */
async function lookingAs(workspace: Workspace, { caller, name }: Call, agent: string): Promise<Caller> {
  requireScope(caller, "read");
  if (caller.agent !== undefined || isTeamOperation(name))
    throw new RookeryError(
      "forbidden",
      "Only a human can read as an agent, and only records.",
      'Leave out "as".',
    );
  return {
    ...caller,
    agent: await enrolAgent(workspace.premises(), caller.member, agent, false),
    scope: "read",
  };
}

/** Only real ones are kept, so there is an end to them. */
const zones = new Map<string, Zone>();

function zoneNamed(name: string): Zone {
  const known = zones.get(name.toLowerCase());
  if (known) return known;
  if (!IANAZone.isValidZone(name))
    throw invalidField(
      "place.timeZone",
      `names the unknown time zone ${quote(name)}`,
      "Use a name like Europe/Paris or UTC.",
    );
  zones.set(name.toLowerCase(), IANAZone.create(name));
  return zoneNamed(name);
}
