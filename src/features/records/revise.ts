import { invalidField, RookeryError } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import { isForTeam } from "../../core/visibility.js";
import { notify } from "../../engine/extension-points.js";
import { choices, expectVersion, idempotencyKey, phrase, recordId } from "../../engine/fields.js";
import { findRecord } from "../../engine/find.js";
import { operation } from "../../engine/operation.js";
import { warned } from "../../engine/warnings.js";
import {
  CONTENT_FIELDS,
  decideRevise,
  findMemory,
  type Memory,
  memoryType,
  namedForTeam,
  OPTIONAL_FIELDS,
  type Outcome,
  outcomeOf,
  PLACEMENT_FIELDS,
  placeRevised,
  readContent,
  readPlacement,
  retireVariant,
} from "../memory/index.js";
import { enterProject, findProject, seeProject } from "../projects/index.js";
import { askedVisibility, isWork, moveWork, type WorkOutcome } from "../work/index.js";

const HERE = ".";
const NOW_PERSONAL =
  "It is personal now, as pins and preferences are. To share it with a team, give it the visibility workspace.";

export const revise = operation({
  summary: "Correct a memory, or change who sees any record. Fields left out keep their values",
  fields: {
    id: recordId(),
    expectVersion: expectVersion(),
    ...CONTENT_FIELDS,
    kind: { ...CONTENT_FIELDS.kind, description: "Its kind" },
    at: { ...CONTENT_FIELDS.at, description: "When it was said or learned" },
    clear: choices("Fields to remove", OPTIONAL_FIELDS),
    ...PLACEMENT_FIELDS,
    visibility: { ...PLACEMENT_FIELDS.visibility, description: "Who may read it" },
    project: phrase(`Move it to the project of this name, or with "${HERE}" to the working directory's`),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<Outcome | WorkOutcome> {
    const { id, expectVersion: expected, clear, idempotencyKey: _, ...changes } = input;
    if (Object.keys(changes).length + (clear?.length ?? 0) === 0) {
      throw new RookeryError(
        "invalid_input",
        "The revision changes nothing.",
        'Give "text" or another field.',
      );
    }
    if (input.global && input.project !== undefined)
      throw invalidField("global", 'contradicts "project"', "Give only one of them.");
    const earlier = await context.earlier<Outcome>();
    if (earlier) return earlier;

    const set = await readContent(context, input);
    const seenProject = input.project === HERE ? await seeProject(context) : undefined;
    if (input.project === HERE && !seenProject) {
      throw invalidField(
        "project",
        `is "${HERE}", but there is no project here`,
        "Run it in the project's folder.",
      );
    }
    let before: Memory | undefined;
    const outcome = await context.write(async (writer) => {
      const { transaction } = writer;
      const memory = await findRecord(context, transaction, id);
      let project = input.global ? undefined : memory.placement.project;
      if (seenProject) project = await enterProject(context, writer, seenProject);
      else if (input.project !== undefined)
        project = (await findProject(context, transaction, input.project)).id;
      if (isWork(memory)) {
        const {
          visibility: _v,
          private: _p,
          global: _g,
          project: _h,
          ...others
        } = defined({ ...changes, clear });
        const visibility = askedVisibility(input);
        return moveWork(context, writer, memory, {
          expectVersion: expected,
          visibility,
          project,
          others: Object.keys(others),
        });
      }

      before = memory;
      const placement = placeRevised(
        memory,
        set,
        await readPlacement(context, transaction, input),
        project,
        context.principal,
      );
      const revision = decideRevise(
        memory,
        { set, clear, placement, expectVersion: expected },
        context.principal,
      );
      const revised = await writer.commit(
        memoryType,
        memory,
        isForTeam(input.visibility) ? namedForTeam(revision) : revision,
      );
      await retireVariant(context, writer, revised);
      const turnedPersonal = isForTeam(memory.placement.visibility) && placement.visibility === "personal";
      return {
        ...outcomeOf(await findMemory(context, transaction, revised.id)),
        ...warned(turnedPersonal && input.visibility === undefined ? [NOW_PERSONAL] : []),
      };
    });
    if (!before) return outcome;
    const failures = await notify(context, "afterMemoryChange", [outcome.id], before);
    return { ...outcome, ...warned([...((outcome as Outcome).warnings ?? []), ...failures]) };
  },
});
