import { actorKey } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { quote } from "../../core/text.js";
import {
  expectVersion,
  flag,
  idempotencyKey,
  integer,
  limit,
  nonBlankText,
  phrase,
  recordId,
  required,
} from "../../engine/fields.js";
import { type Listed, pageOfRecords } from "../../engine/listed.js";
import { type Context, operation } from "../../engine/operation.js";
import { enterProject, seeProject } from "../projects/index.js";
import { CONTENT_FIELDS, PLACEMENT_FIELDS } from "./content.js";
import { findMemory } from "./find.js";
import { type MemorySummary, type Outcome, outcomeOf, summarise } from "./present.js";
import { decideCreate, decideForget, decideRevise, requireMemoryVersion } from "./rules/decide.js";
import type { MemoryChange } from "./rules/events.js";
import type { Memory } from "./rules/memory.js";
import { memoryType } from "./rules/type.js";

// A note is a private memory of the kind `note`, with its body as the text.

const title = nonBlankText("A short heading", LIMITS.labelBytes);
const body = nonBlankText("The note's text");
const { tags } = CONTENT_FIELDS;

export const createNote = operation({
  summary: "Write a note that only you, and the human, can read",
  fields: {
    title: required(title),
    body: required(body),
    tags,
    global: PLACEMENT_FIELDS.global,
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<Outcome> {
    const seenProject = input.global ? undefined : await seeProject(context);
    return context.write(async (writer) => {
      const project = seenProject && (await enterProject(context, writer, seenProject));
      const said = defined({
        text: input.body,
        kind: "note" as const,
        title: input.title.trim(),
        tags: input.tags,
      });
      const changes = decideCreate(
        said,
        defined({ visibility: "private", project }),
        context.principal,
        context.now,
      );
      return outcomeOf(await writer.commit(memoryType, writer.newId(), changes));
    });
  },
});

export const reviseNote = operation({
  summary: "Change a note. Fields left out keep their values",
  fields: {
    id: recordId(),
    expectVersion: expectVersion(),
    title,
    body,
    tags,
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<Outcome> {
    const set = defined({ text: input.body, title: input.title?.trim(), tags: input.tags });
    if (Object.keys(set).length === 0)
      throw new RookeryError(
        "invalid_input",
        "The revision changes nothing.",
        'Give "body", "title" or "tags".',
      );
    return change(context, input.id, (note) =>
      decideRevise(note, { set, expectVersion: input.expectVersion }, context.principal),
    );
  },
});

export const archiveNote = operation({
  summary: "Put a note away, as forget does. `unforget` brings it back",
  fields: {
    id: recordId(),
    expectVersion: integer("The version you read, to refuse it if it has changed"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  run: (context, input): Promise<Outcome> =>
    change(context, input.id, (note) => {
      requireMemoryVersion(note, input.expectVersion ?? note.version);
      return decideForget(note, "archived", context.principal);
    }),
});

export const listNotes = operation({
  summary: "List your notes from every project, the latest first",
  fields: {
    archived: flag("Those that were put away instead"),
    limit: limit(LIMITS.list),
    cursor: phrase("From the page before"),
  },
  readOnly: true,
  served: true,
  run: (context, input): Promise<Listed<MemorySummary>> =>
    context.read((snapshot) => {
      const { principal } = context;
      const statuses = [input.archived ? "forgotten" : "current"];
      const query = {
        reader: principal,
        types: ["memory"],
        kinds: ["note"],
        author: actorKey(principal.actor),
        statuses,
      };
      return pageOfRecords(snapshot, "notes", query, input, (note) => summarise(snapshot, note as Memory));
    }),
});

function change(context: Context, id: string, decide: (note: Memory) => MemoryChange[]): Promise<Outcome> {
  return context.write(async (writer) => {
    const note = await findMemory(context, writer.transaction, id);
    if (note.content.kind !== "note")
      throw new RookeryError(
        "wrong_state",
        `${quote(id)} is a ${note.content.kind}, not a note.`,
        "Use `rookery revise` or `forget` on it.",
      );
    return outcomeOf(await writer.commit(memoryType, note, decide(note)));
  });
}
