import { randomUUID } from "node:crypto";
import { loadOperation, type OperationName } from "../../app.js";
import { RookeryError } from "../../core/errors.js";
import { parseInput } from "../../engine/input.js";
import { NEEDS, type Need } from "../../engine/needs.js";
import type { Scope, Workplace } from "../../engine/workplace.js";
import type { Place } from "../api/place.js";
import type { Wanted } from "../api/protocol.js";
import { type Bearer, errorOf, type ServerConnection } from "./connection.js";
import { describeMore, describePlace } from "./describe.js";

export interface RemoteCall {
  readonly link: ServerConnection;
  readonly bearer: Bearer;
  readonly workplace: Workplace;
  /** Of the call as a whole. A request that names files may be about another project. */
  readonly scope: Scope;
  readonly wordsOnly?: boolean;
  readonly unconfirmed?: boolean;
  /** See `CallBody.as`. */
  readonly as?: string;
  /** Ends a call that is only waiting. */
  readonly closing: AbortSignal;
  /** Runs an operation on files alone. */
  locally(name: OperationName, input?: unknown): Promise<unknown>;
}

/** Each round brings a part, and new marks on its hits may let a brief show other files. */
const MOST_ROUNDS = NEEDS.length + 3;
const SURE_TO_NEED: Partial<Record<OperationName, readonly Need[]>> = {
  summon: ["personas"],
  learn: ["personas"],
  convene: ["personas"],
  "project.on": ["survey", "git"],
};

/** Runs an operation on the server, and gives it whatever it asks for of this machine. */
export async function runServed(line: RemoteCall, name: OperationName, given: unknown): Promise<unknown> {
  const { link, bearer, closing } = line;
  const { fields, readOnly } = await loadOperation(name);
  // The server checks it too. Here a mistake costs no request, and a Date becomes text.
  const input: Record<string, unknown> = parseInput(fields, given);
  const { ports } = line.workplace;
  const scope = line.workplace.scopeFor(input);
  if (!readOnly && !input.global) scope.checkout()?.noteUse?.();
  const key = "idempotencyKey" in fields && input.idempotencyKey === undefined ? randomUUID() : undefined;
  let place: Place = {
    ...(await describePlace(scope, ports, name, input)),
    allow: link.backend.allow,
    wordsOnly: line.wordsOnly,
    unconfirmed: line.unconfirmed || undefined,
  };
  let wanted: Wanted = { needs: SURE_TO_NEED[name] ?? [] };

  for (let round = 1; ; round++) {
    // That installs the built-in ones, whose files a summons names.
    if (wanted.needs.includes("personas")) await line.locally("persona.list");
    const offers = round < MOST_ROUNDS ? NEEDS : [];
    place = { ...(await describeMore(scope, name, place, wanted)), offers };
    const answer = await link
      .send(bearer, name, { input, place, as: line.as }, key, input.wait ? closing : undefined)
      .catch((error: unknown) => {
        if (!input.wait || !closing.aborted) throw error;
        throw new RookeryError(
          "wrong_state",
          "This Rookery was closed while the call waited.",
          "Open it again.",
        );
      });
    if (answer.effects) await (await import("./effects.js")).applyEffects(scope, place, answer.effects);
    if ("result" in answer) return answer.result;
    if (answer.error.code !== "incomplete" || offers.length === 0) throw errorOf(answer.error);

    wanted = answer.error.details as unknown as Wanted;
    if (!answer.effects) continue;
    // The files are no longer as they were described.
    const { project } = await describePlace(scope, ports, name, {});
    place = { ...place, project, git: undefined };
    wanted = { ...wanted, needs: [...wanted.needs, ...(answer.effects.pages ? (["pages"] as const) : [])] };
  }
}
