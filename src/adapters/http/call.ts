import type { OperationName } from "../../app.js";
import { asRookeryError, invalidField, localOnly, RookeryError } from "../../core/errors.js";
import { isPlainObject } from "../../core/objects.js";
import { quote } from "../../core/text.js";
import { type Zone, ZonedDate } from "../../core/time.js";
import { parseInput } from "../../engine/input.js";
import { IANAZone } from "../../engine/libraries.js";
import { allows, principalOf, requireScope, type TokenHolder } from "../../features/team/access.js";
import { enrolAgent } from "../../features/team/enrol.js";
import { runOnce } from "../../features/team/repeats.js";
import { isTeamOperation, loadTeamOperation, type TeamOperationName } from "../../features/team/table.js";
import type { Place } from "../api/place.js";
import type { Effects } from "../api/protocol.js";
import { servedOperation } from "../api/served.js";
import type { CheckedCredential } from "./credential.js";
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
  /** By earlier tries of the same call. */
  readonly spentMs?: number;
}

export interface ServedCall extends Asked {
  readonly credential: CheckedCredential;
}

export type CallResult = { readonly effects?: Effects } & (
  | { readonly result: unknown }
  | { readonly error: RookeryError }
);

/** Runs one operation for a caller. Routes, MCP and the stream of changes all come through here. */
export async function runCall(workspace: Workspace, call: ServedCall): Promise<CallResult> {
  const { name, input, place, as, isOver, firstTried, spentMs, credential } = call;
  const caller = as === undefined ? credential.caller : await lookingAs(workspace, call, as);
  if (isTeamOperation(name)) return { result: await runTeamCall(workspace, name, call) };
  const operation = await servedOperation(name);
  if (!operation) throw localOnly(quote(name));
  const { readOnly } = operation;
  const recheck = credential.recheckFor(readOnly ? "read" : "write");
  await recheck.ifStale();

  const zone = zoneNamed(place.timeZone ?? "UTC");
  const clock = (): Date => new ZonedDate(Date.now(), zone);
  const recallNotes = notesOver(workspace.recalls);
  const { workplace, lack, effects } = sentWorkplace(place, clock(), {
    recallNotes,
    models: place.wordsOnly ? undefined : workspace.models,
  });
  let wrote = false;
  const service = workspace.service(
    {
      principal: {
        ...principalOf(caller),
        unconfirmed: place.unconfirmed,
        // An admin's role may be lowered while the call runs.
        get moderates() {
          return as === undefined && allows(credential.caller, "admin");
        },
      },
      workplace,
      clock,
      isOver,
      onlyLooks: as !== undefined,
      hosted: {
        workspace: workspace.name,
        allowed: place.allow ?? [],
        firstTried,
        spentMs,
        async pause(sequence) {
          await workspace.watch.pause(sequence);
          await recheck.now();
        },
        admitWrite() {
          // Some reads write on the side, and go on where they may not.
          for (const one of [caller, credential.caller]) requireScope(one, "write");
          const lacking = lack();
          if (lacking) throw lacking;
          workspace.embedSoon();
          wrote = true;
        },
      },
    },
    recheck,
  );
  const outcome = await service.run(name as OperationName, input).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: asRookeryError(error) }),
  );
  if (wrote) await workspace.noteWritten();
  // What ended the wait may have been written after the token was revoked, and read before the next check.
  if (readOnly && waits(input)) await recheck.now();
  const error = lack();
  if (!error) recallNotes.keep();
  return { ...(error ? { error } : outcome), effects: effects() };
}

export function waits(input: unknown): boolean {
  return isPlainObject(input) && Boolean(input.wait);
}

async function runTeamCall(
  workspace: Workspace,
  name: TeamOperationName,
  call: ServedCall,
): Promise<unknown> {
  const { credential } = call;
  const operation = await loadTeamOperation(name);
  const recheck = credential.recheckFor(operation.scope);
  await recheck.ifStale();
  const context = {
    ...workspace.host(recheck),
    caller: credential.caller,
    unchecked: workspace.host().sql,
  };
  const { idempotencyKey: key, ...input }: Record<string, unknown> = parseInput(operation.fields, call.input);
  const result = await (typeof key === "string"
    ? runOnce(context, operation, { name, key, proof: credential.proof }, input)
    : operation.run(context, input));
  if (operation.addsRecords) workspace.embedSoon();
  return result;
}

/** It gives no new right: a member can get a token for any agent of theirs. */
async function lookingAs(
  workspace: Workspace,
  { credential: { caller }, name }: ServedCall,
  agent: string,
): Promise<TokenHolder> {
  requireScope(caller, "read");
  if (caller.agent !== undefined || isTeamOperation(name))
    throw new RookeryError(
      "forbidden",
      "Only a human can read as an agent, and only records.",
      'Leave out "as".',
    );
  return {
    ...caller,
    agent: await enrolAgent(workspace.host(), caller.member, agent, false),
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
