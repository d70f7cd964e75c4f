import { hasCode, RookeryError } from "../../core/errors.js";
import { plural } from "../../core/text.js";
import type { Progress } from "../../engine/operation.js";
import type { ExportPage } from "../../features/export/events.js";
import { checksumOf, manifestOf } from "../../features/team/move/batch.js";
import type { Preview } from "../../features/team/move/preview.js";
import type { Choice } from "../../features/team/move/scope.js";
import { type HomeSnapshot, takeSnapshot } from "../../features/team/move/snapshot.js";
import { type Moved, notEmpty } from "../../features/team/move/standing.js";
import { type Taken, takeHome } from "../../features/team/move/take-home.js";
import type { TeamOperationName, TeamResultOf } from "../../features/team/table.js";
import { hasStore, inLocalHome } from "../local/connect.js";
import { bearerFor } from "./acting.js";
import type { ServerConnection } from "./connection.js";

/** The two ends of a move. It acts as the member, never as an agent. */
export interface Route {
  readonly link: ServerConnection;
  readonly token?: string;
  readonly home: string;
  readonly cwd?: string;
  readonly progress?: Progress;
}

export interface MoveIn extends Preview {
  /** Absent if it was only previewed. */
  readonly moved?: Moved;
}

type Call = <Name extends TeamOperationName | "export">(
  name: Name,
  input?: unknown,
) => Promise<Name extends TeamOperationName ? TeamResultOf<Name> : ExportPage>;

/** Nothing of the home is sent unless `consents` gives true. */
export async function moveIn(
  route: Route,
  { snapshot: pinned, ...choice }: Choice & { readonly snapshot?: string },
  consents: (preview: Preview) => Promise<boolean>,
): Promise<MoveIn> {
  if (!hasStore(route.home))
    throw new RookeryError(
      "not_found",
      `There is no local store in ${route.home}.`,
      "Name the home to move with --home.",
    );
  const call = callOver(route);
  const { member, now, ...standing } = await call("move.status");
  if (!standing.empty && !standing.moved) throw notEmpty(standing);
  return inLocalHome(route, async (context) => {
    const snapshot = await takeSnapshot(context, choice, { member, now: new Date(now) }, pinned);
    const { preview, checksums } = snapshot;
    if (!standing.empty && standing.moved?.checksum !== checksumOf(manifestOf(checksums)))
      throw notEmpty(standing);
    if (!(await consents(preview))) return preview;
    const obstacle = obstacleIn(preview);
    if (obstacle) throw obstacle;
    return { ...preview, moved: await send(call, snapshot, choice, context.progress) };
  });
}

/** Why a previewed move cannot go ahead, if it cannot. */
export function obstacleIn(preview: Preview): RookeryError | undefined {
  const { secrets, refused, events } = preview;
  const options = { details: { ...preview } };
  if (secrets.length > 0)
    return new RookeryError(
      "secret_found",
      "There seems to be a secret in what would move, so nothing was sent.",
      "Purge each record that the preview names, or leave it out with --without. If it is no secret, give its code to --allow.",
      options,
    );
  if (refused.length > 0)
    return new RookeryError(
      "invalid_input",
      `The server would refuse ${plural(refused.length, "record")}, so nothing was sent.`,
      "Leave each out with --without, as the preview shows.",
      options,
    );
  if (events > 0) return undefined;
  return new RookeryError(
    "invalid_input",
    "That choice holds no record.",
    "Choose with --project NAME, --all-projects or --global.",
    options,
  );
}

/** Into the home of `route`, which is made if it is new. */
export async function moveOut(route: Route): Promise<Taken> {
  const call = callOver(route);
  const { member, actor } = await call("whoami");
  if (actor.kind !== "human")
    throw new RookeryError("forbidden", "That token is an agent's.", "Move out with the member's own.");
  async function* pages(): AsyncGenerator<object[]> {
    let cursor: string | undefined;
    do {
      const page: ExportPage = await call("export", { cursor });
      yield page.events;
      cursor = page.cursor;
    } while (cursor !== undefined);
  }
  return inLocalHome(route, (context) => takeHome(context, pages(), member));
}

async function send(
  call: Call,
  snapshot: HomeSnapshot,
  { allow }: Choice,
  progress: Progress,
): Promise<Moved> {
  const { checksums, preview } = snapshot;
  const manifest = manifestOf(checksums);
  try {
    const { missing } = await call("move.begin", { manifest });
    for (const batch of missing) {
      const events = await snapshot.batch(batch - 1);
      await call("move.stage", { batch, checksum: checksums[batch - 1], events, allow });
      progress("Sending batches", batch, checksums.length);
    }
    return await call("move.commit", { manifest });
  } catch (error) {
    if (!hasCode(error, "unreachable", "busy", "rate_limited")) {
      // It will not go on as it is. If this fails too, the server drops the batches by itself.
      await call("move.abandon").catch(() => undefined);
      throw error;
    }
    throw new RookeryError(
      error.code,
      `${error.problem} The workspace has all of the move or none of it.`,
      `Run the same command with --snapshot ${preview.snapshot}, which for a day goes on where this stopped.`,
      { cause: error, details: { snapshot: preview.snapshot } },
    );
  }
}

function callOver({ link, token }: Route): Call {
  const bearer = bearerFor(link, { implied: false, token });
  return (name, input) => link.call(bearer, name, input);
}
