import { randomUUID } from "node:crypto";
import { loadOperation, type OperationName, type ResultOf } from "../../app.js";
import { RookeryError } from "../../core/errors.js";
import { parseInput } from "../../engine/input.js";
import { NEEDS } from "../../engine/needs.js";
import { notWithServer, type RemoteCall } from "../../engine/remote.js";
import type { Workplace } from "../../engine/workplace.js";
import type { Place } from "../api/place.js";
import type { Wanted } from "../api/protocol.js";
import { type Bearer, errorOf, type ServerConnection } from "./connection.js";
import { describeMore, describePlace } from "./describe.js";

export interface ServerLine extends Pick<RemoteCall, "unconfirmed" | "as" | "locally"> {
  readonly link: ServerConnection;
  readonly bearer: Bearer;
  readonly workplace: Workplace;
  readonly wordsOnly?: boolean;
  /** Ends a call that is only waiting. */
  readonly closing: AbortSignal;
}

/** Each round brings a part, and new marks on its hits may let a brief show other files. */
const MOST_ROUNDS = NEEDS.length + 3;

/** Runs an operation on the server, and gives it whatever it asks for of this machine. */
export async function runServed<Name extends OperationName>(
  line: ServerLine,
  name: Name,
  given: unknown,
): Promise<ResultOf<Name>> {
  const { link, bearer, closing } = line;
  const { fields, readOnly, served, remote = {} } = await loadOperation(name);
  if (!served) throw notWithServer(name);
  // The server checks it too. Here a mistake costs no request, and a Date becomes text.
  const input: Record<string, unknown> = parseInput(fields, given);
  const { ports } = line.workplace;
  const scope = line.workplace.scopeFor(input);
  if (!readOnly && !input.global) scope.checkout()?.noteUse?.();
  const key = "idempotencyKey" in fields && input.idempotencyKey === undefined ? randomUUID() : undefined;
  let place: Place = {
    ...(await describePlace(scope, ports, remote, input)),
    allow: link.backend.allow,
    wordsOnly: line.wordsOnly,
    unconfirmed: line.unconfirmed || undefined,
  };
  let wanted: Wanted = { needs: remote.needs ?? [] };

  for (let round = 1; ; round++) {
    // That installs the built-in ones, whose files a summons names.
    if (wanted.needs.includes("personas")) await line.locally("persona.list");
    const offers = round < MOST_ROUNDS ? NEEDS : [];
    place = { ...(await describeMore(scope, remote, place, wanted)), offers };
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
    if ("result" in answer) {
      if (remote.erases) ports.files.dropHookNotes();
      return answer.result as ResultOf<Name>;
    }
    if (answer.error.code !== "incomplete" || offers.length === 0) throw errorOf(answer.error);

    wanted = answer.error.details as unknown as Wanted;
    if (!answer.effects) continue;
    // The files are no longer as they were described.
    const { project } = await describePlace(scope, ports, remote, {});
    place = { ...place, project, git: undefined };
    wanted = { ...wanted, needs: [...wanted.needs, ...(answer.effects.pages ? (["pages"] as const) : [])] };
  }
}
