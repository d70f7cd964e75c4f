import { LIMITS } from "../../core/limits.js";
import { LINK_WEIGHTS } from "../../core/usage.js";
import { notify } from "../../engine/extension-points.js";
import {
  asFlag,
  choice,
  flag,
  idempotencyKey,
  integer,
  list,
  nonBlankText,
  phrase,
  recordId,
  recordIds,
} from "../../engine/fields.js";
import { stateOf } from "../../engine/find.js";
import { type Context, operation } from "../../engine/operation.js";
import { warned } from "../../engine/warnings.js";
import { compare } from "../../search/compare.js";
import { openingOf } from "../../search/conflicts.js";
import {
  addLink,
  anchorsIn,
  CONFIDENCES,
  decideSupersede,
  type FileAnchor,
  findMemory,
  findSeveral,
  linksOf,
  type Memory,
  memoryType,
  type Outcome,
  outcomeOf,
  requireMemoryVersion,
  rollUp,
} from "../memory/index.js";
import { personaIds, whosePattern } from "../personas/index.js";
import { projectsHere } from "../projects/index.js";
import { decideMerge, decideOutdate, decideTakeKey, requireMergeable, survivorOf } from "./rules/merge.js";
import { decideReconfirm } from "./rules/reconfirm.js";

export const merge = operation({
  summary:
    "Make one memory of several. The first stays, with the others' tags, files and links; they go into its history",
  fields: {
    ids: recordIds("Two or more memories"),
    text: nonBlankText("Its new text: the first one's unless given"),
    outdated: flag("The others are no longer true: the first takes only their key and links"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<Outcome & { superseded: string[] }> {
    const { principal, now } = context;
    const personas = await personaIds(context);
    const merged = await context.write(async (writer) => {
      const { transaction } = writer;
      const memories = await findSeveral(context, transaction, input.ids);
      const ids = memories.map(({ id }) => id);
      requireMergeable(memories, principal, (memory) => whosePattern(memory, personas));
      const losers = outdatedAmong(memories, input);
      const alike = memories.filter((memory) => !losers.includes(memory));
      const kept = survivorOf(alike);
      const others = memories.filter((memory) => memory !== kept);
      const inherited = [];
      for (const other of others) inherited.push(...(await linksOf(context, transaction, other)));

      const fresh = async ({ id }: Memory): Promise<Memory> => (await stateOf<Memory>(transaction, id))!;
      let survivor = await writer.commit(memoryType, kept, decideMerge(kept, alike, input.text, principal));
      for (const loser of losers)
        survivor = await writer.commit(memoryType, survivor, decideTakeKey(survivor, loser, now));
      for (const other of others) {
        const changes = losers.includes(other)
          ? decideOutdate(other, survivor, now, principal)
          : decideSupersede(other, survivor, now.toISOString(), principal);
        await writer.commit(memoryType, await fresh(other), changes);
      }
      const outside = inherited.filter(({ memory }) => !ids.includes(memory.id));
      for (const { memory } of outside.filter(({ explicit }) => explicit))
        await addLink(context, writer, kept.id, memory.id);
      const associated = outside.filter(({ weight }) => weight < LINK_WEIGHTS.explicit);
      if (associated.length > 0)
        await rollUp(
          context,
          writer,
          associated.map(({ memory, weight }) => ({ at: now.getTime(), ids: [kept.id, memory.id], weight })),
        );
      return {
        ...outcomeOf(await fresh(kept)),
        superseded: others.map(({ id }) => id),
      };
    });
    return {
      ...merged,
      ...warned(await notify(context, "afterMemoryChange", [merged.id, ...merged.superseded])),
    };
  },
});

/** Evidence for one claim is none for its opposite. A new text may do justice to both. */
function outdatedAmong(
  [first, ...others]: readonly Memory[],
  { outdated, text }: { outdated?: boolean; text?: string },
): Memory[] {
  if (outdated) return others;
  if (text !== undefined) return [];
  return others.filter((other) => compare(openingOf(first!), openingOf(other)) === "conflict");
}

export const reconfirm = operation({
  summary: "Say that you checked a memory. It is fresh again, and anchored to its files as they are now",
  fields: {
    id: recordId(),
    evidence: phrase("What you saw, to add to its source", LIMITS.detailBytes),
    source: phrase("Replaces its source", LIMITS.detailBytes),
    confidence: choice("A level, or a step", [...CONFIDENCES, "up", "down"]),
    verify: phrase("How to check it next time", LIMITS.detailBytes),
    clearVerify: flag("It needs no more checking"),
    files: asFlag(list("The files that it is about from now on", "list"), {
      singular: "file",
      placeholder: "PATH",
    }),
    expectVersion: integer("The version you read, to refuse it if it has changed"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  remote: { sendsHashes: true },
  async run(context, { id, files: named, expectVersion, ...said }): Promise<Outcome> {
    const earlier = await context.earlier<Outcome>();
    if (earlier) return earlier;
    const { files, warnings } = named?.length
      ? { files: await Promise.all(named.map((path) => context.scope.anchor(path))), warnings: [] }
      : await anchoredAgain(context, id);
    const outcome = await context.write(async (writer) => {
      const memory = await findMemory(context, writer.transaction, id);
      requireMemoryVersion(memory, expectVersion ?? memory.version);
      return outcomeOf(
        await writer.commit(
          memoryType,
          memory,
          decideReconfirm(memory, { ...said, files }, context.principal),
        ),
      );
    });
    return {
      ...outcome,
      ...warned([...warnings, ...(await notify(context, "afterMemoryChange", [outcome.id]))]),
    };
  },
});

/** Before the write, since it reads files and may run git. */
async function anchoredAgain(
  context: Context,
  id: string,
): Promise<{ files?: FileAnchor[]; warnings: string[] }> {
  const { memory, projects } = await context.read(async (snapshot) => ({
    memory: await findMemory(context, snapshot, id),
    projects: (await projectsHere(context, snapshot)).map((project) => project.id),
  }));
  const [files, warnings] = [[] as FileAnchor[], [] as string[]];
  for (const { anchor, now } of (await anchorsIn(context, projects)(memory)).files) {
    if (now?.state === "gone") warnings.push(`${anchor.path} is gone, so the memory no longer names it.`);
    else files.push(now ? { path: now.path, hash: now.hash ?? anchor.hash } : anchor);
    if (!now)
      warnings.push(
        `${anchor.path} cannot be checked from here. Reconfirm it in its project to anchor it again.`,
      );
  }
  return { files: memory.content.files && files, warnings };
}
