import { memberPrincipal } from "../../core/actors.js";
import { invalidField, RookeryError } from "../../core/errors.js";
import type { LogEvent } from "../../core/events.js";
import { describeBytes, LIMITS } from "../../core/limits.js";
import { anyText, asFlag, integer, list, nonBlankText, required } from "../../engine/fields.js";
import { Merger } from "../../engine/merge-events.js";
import { rest } from "../../engine/pacing.js";
import type { Transaction } from "../../store/port.js";
import { dropUploads, Uploads } from "../../store/uploads.js";
import { Admission, secretsIn } from "./move/admission.js";
import { batchLinesOf, checksumOf, fitsBatch, readManifest } from "./move/batch.js";
import { MOVE_SETTING, type Moved, notEmpty, type Standing, standingOf } from "./move/standing.js";
import { type TeamContext, teamOperation } from "./operation.js";

const MOST_NAMED = 20;

const manifestField = required(
  nonBlankText("The SHA-256 of each batch, in hex and in order, with one space between two"),
);

export const moveStatus = teamOperation({
  summary: "Tell whether the workspace is empty, and what else the preview of a move needs. Admins only",
  fields: {},
  readOnly: true,
  takesLong: true,
  scope: "admin",
  run: async (context): Promise<Standing & { member: string; now: string }> => ({
    member: context.caller.member,
    now: context.now.toISOString(),
    ...(await standing(context)),
  }),
});

export const beginMove = teamOperation({
  summary:
    "Start or resume a move: drop your staged batches that it lacks, and list those to send. Admins only",
  fields: { manifest: manifestField },
  readOnly: false,
  takesLong: true,
  scope: "admin",
  async run(context, { manifest }): Promise<{ missing: number[] }> {
    const checksums = readManifest(manifest);
    const now = await standing(context);
    if (now.moved?.checksum === checksumOf(manifest)) return { missing: [] };
    await requireEmpty(context, now);
    const uploads = uploadsOf(context);
    const staged = await uploads.checksums();
    for (const [batch, checksum] of staged) if (checksums[batch - 1] !== checksum) await uploads.drop(batch);
    await uploads.touch(context.now.toISOString());
    return {
      missing: checksums.flatMap((checksum, index) => (staged.get(index + 1) === checksum ? [] : index + 1)),
    };
  },
});

export const stageBatch = teamOperation({
  summary: "Check one batch of a move, and keep it unseen until the commit. Admins only",
  fields: {
    batch: required(integer("Its place in the manifest, from 1", LIMITS.move.batches)),
    checksum: required(nonBlankText("Its SHA-256, in hex", LIMITS.labelBytes)),
    events: required(anyText("One event to a line, with no line break at the end", LIMITS.move.eventBytes)),
    allow: asFlag(list("The codes of findings that are no secrets", "commas"), { placeholder: "ID" }),
  },
  readOnly: false,
  takesLong: true,
  scope: "admin",
  async run(context, { batch, checksum, events, allow = [] }): Promise<{ batch: number }> {
    // Half a surrogate pair would be stored as another character.
    if (checksumOf(events) !== checksum || !events.isWellFormed())
      throw invalidField("events", "does not have that checksum", "Send the batch again.");
    await requireEmpty(context, await standing(context));
    const secrets = await secretsIn(admitted(admissionOf(context), events, batch), allow);
    if (secrets.length > 0) {
      const findings = secrets.slice(0, MOST_NAMED);
      throw new RookeryError(
        "secret_found",
        `There seems to be a secret in batch ${batch} (finding ${findings.map(({ code }) => code).join(", ")}), so the server did not store it.`,
        "Leave its record out with --without. If it is no secret, give its code to --allow.",
        { details: { findings } },
      );
    }
    await uploadsOf(context).put(batch, checksum, events, context.now.toISOString());
    return { batch };
  },
});

export const abandonMove = teamOperation({
  summary: "Drop the batches that you have staged. Admins only",
  fields: {},
  readOnly: false,
  takesLong: true,
  scope: "admin",
  async run(context): Promise<{ dropped: number }> {
    const uploads = uploadsOf(context);
    const { size: dropped } = await uploads.checksums();
    await uploads.dropOwn();
    return { dropped };
  },
});

export const commitMove = teamOperation({
  summary: "Put a staged move into the empty workspace, all or nothing. A repeat gives the same. Admins only",
  fields: { manifest: manifestField },
  readOnly: false,
  addsRecords: true,
  takesLong: true,
  scope: "admin",
  async run(context, { manifest }): Promise<Moved> {
    const { member } = context.caller;
    const [checksums, checksum] = [readManifest(manifest), checksumOf(manifest)];
    const after = await context.as(memberPrincipal(member), async (log) => {
      const merger = new Merger(log);
      const result = await log.store.write(async (transaction): Promise<Standing> => {
        const before = await standingOf(transaction, member);
        if (!before.empty || before.moved?.checksum === checksum) return before;
        const records = await mergeStaged(context, transaction, merger, checksums);
        const moved = { checksum, events: merger.added, records, at: context.now.toISOString() };
        await transaction.putSetting(MOVE_SETTING, { member, moved });
        return { empty: false, moved };
      });
      await merger.finish();
      return result;
    });
    await dropUploads(context.sql, context.workspace);
    if (after.moved?.checksum !== checksum) throw notEmpty(after);
    return after.moved;
  },
});

/** One batch at a time, which bounds the memory. Gives the number of records. */
async function mergeStaged(
  context: TeamContext,
  transaction: Transaction,
  merger: Merger,
  checksums: readonly string[],
): Promise<number> {
  const [admission, uploads] = [admissionOf(context), uploadsOf(context)];
  for (const [index, checksum] of checksums.entries()) {
    const events = await uploads.events(index + 1);
    if (events === undefined || checksumOf(events) !== checksum)
      throw new RookeryError(
        "wrong_state",
        `Batch ${index + 1} of that snapshot is not staged.`,
        "Nothing was moved. Run the move again, which sends what is missing.",
      );
    await merger.merge(transaction, admitted(admission, events, index + 1));
    // The embedded store never waits, so other workspaces would get no turn.
    await rest();
  }
  const [refusal] = admission.finish();
  if (refusal) throw refused(`The record ${refusal.record}`, refusal.reason);
  return admission.records;
}

function admitted(admission: Admission, events: string, batch: number): LogEvent[] {
  const lines = batchLinesOf(events);
  if (!fitsBatch(lines.length, Buffer.byteLength(events) + 1))
    throw new RookeryError(
      "too_large",
      `Batch ${batch} has over ${LIMITS.move.events} events or ${describeBytes(LIMITS.move.bytes)}.`,
      "Split it. Only a single event may be larger.",
    );
  return lines.map((line, index) => {
    const event = admission.admit(line);
    if (typeof event === "string") throw refused(`The record on line ${index + 1} of batch ${batch}`, event);
    return event;
  });
}

function refused(what: string, reason: string): RookeryError {
  return new RookeryError(
    "invalid_input",
    `${what} is refused: ${reason}.`,
    "Nothing was moved. Preview the move with the server's release of Rookery, which names what to leave out.",
  );
}

/** A workspace never becomes empty again, so what was staged for it is of no more use. */
async function requireEmpty(context: TeamContext, now: Standing): Promise<void> {
  if (now.empty) return;
  await dropUploads(context.sql, context.workspace);
  throw notEmpty(now);
}

function standing({ as, caller: { member } }: TeamContext): Promise<Standing> {
  return as(memberPrincipal(member), ({ store }) => store.read((snapshot) => standingOf(snapshot, member)));
}

function admissionOf({ caller: { member }, now }: TeamContext): Admission {
  return new Admission({ member, now });
}

function uploadsOf({ sql, workspace, caller }: TeamContext): Uploads {
  return new Uploads(sql, workspace, caller.member);
}
