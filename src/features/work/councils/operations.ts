import { invalidField, RookeryError } from "../../../core/errors.js";
import { shortId } from "../../../core/ids.js";
import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import { clip } from "../../../core/text.js";
import {
  choice,
  flag,
  idempotencyKey,
  list,
  nonBlankText,
  phrase,
  recordId,
  required,
} from "../../../engine/fields.js";
import { findOfType, readableRecord } from "../../../engine/find.js";
import { operation } from "../../../engine/operation.js";
import { type Warned, warned } from "../../memory/present.js";
import { decideCreate } from "../../memory/rules/decide.js";
import { memoryType } from "../../memory/rules/type.js";
import { followDecisions } from "../../pages/decision-entries.js";
import { type Catalog, type CatalogEntry, findPersona, openCatalog } from "../../personas/catalog.js";
import { CONDUCTOR, KEEPER, RESEARCHER } from "../../personas/rules/built-in.js";
import { DOMAINS } from "../../personas/rules/domains.js";
import { fitsFor } from "../../personas/rules/match.js";
import { personaId } from "../../personas/rules/persona.js";
import { type BootPackage, bootPackage, nobodyFor, type Portions, speaker } from "../../personas/summon.js";
import { changeWork, outcomeOfWork, WHERE_FIELDS, type WorkOutcome, writeNew } from "../change.js";
import { COUNCIL_STEPS, type Council, REMARK_KINDS } from "./council.js";
import { choiceOf, councilType, decideRemark, requireOpen } from "./rules.js";

export interface Convened extends WorkOutcome {
  readonly members: BootPackage[];
  readonly missing: readonly string[];
  readonly steps: readonly string[];
}

const AT_COUNCIL: Portions = { own: 3, global: 0, memory: 4 };
const NEVER_SEATED = "Those who will live with the outcome";
const { fewest, most } = LIMITS.council;

export const convene = operation({
  summary: "Put a question to a council of personas, and get each one's package and the steps to follow",
  fields: {
    question: required(nonBlankText("What is to be decided", LIMITS.labelBytes)),
    personas: list(`From ${fewest} to ${most}: those that fit the question unless given`, "commas"),
    visibility: WHERE_FIELDS.visibility,
    global: WHERE_FIELDS.global,
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  async run(context, { question, personas: named, ...where }): Promise<Convened> {
    const { principal, now } = context;
    const catalog = await openCatalog(context);
    const outcome =
      (await context.earlier<WorkOutcome>()) ??
      (await writeNew(context, where, async (writer, place) => {
        const seated = named?.length ? chosen(catalog, named) : picked(catalog, question);
        const [members, missing] = [
          seated.map(({ id }) => id),
          [...missingFrom(seated, question), NEVER_SEATED],
        ];
        const payload = {
          title: question.trim(),
          members,
          missing,
          placement: await place(undefined),
          person: principal.person,
        };
        return outcomeOfWork(
          await writer.commit(councilType, writer.newId(), [{ type: "council.convened", payload }]),
          now,
        );
      }));
    const council = (await context.read((snapshot) => readableRecord(context, snapshot, outcome.id))) as
      | Council
      | undefined;
    const members: BootPackage[] = [];
    for (const persona of council?.members?.flatMap((id) =>
      catalog.personas.filter((one) => one.id === id),
    ) ?? []) {
      // Patterns for everyone need only be read once.
      members.push(
        await bootPackage(context, catalog, persona, question, {
          ...AT_COUNCIL,
          global: members.length === 0 ? 3 : 0,
        }),
      );
    }
    return { ...outcome, members, missing: council?.missing ?? [], steps: COUNCIL_STEPS };
  },
});

export const addRemark = operation({
  summary: "Record what was said in a council. `get` shows all of it, and the next step",
  fields: {
    id: recordId(),
    kind: required(choice("What it is", REMARK_KINDS)),
    text: required(nonBlankText("What was said", LIMITS.council.remarkBytes)),
    persona: phrase("The member that speaks, for a position or a response"),
    tradeOffs: phrase("For an option: what it gains and what it costs", LIMITS.council.remarkBytes),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  run: (context, { id, kind, text, persona: name, tradeOffs }): Promise<WorkOutcome> =>
    changeWork(context, councilType, id, (council, { by }) => {
      const members = (council.members ?? []).map((member) => ({ id: member }));
      const persona = name === undefined ? speaker(context, members)?.id : personaId(name);
      return decideRemark(council, defined({ kind, text, persona, tradeOffs }), by);
    }),
});

export const decide = operation({
  summary:
    "Record the user's choice. It ends the council, and becomes a decision with its reasons and the dissent",
  fields: {
    id: recordId(),
    choice: required(nonBlankText("An option's number, or the choice in words", LIMITS.detailBytes)),
    reason: required(nonBlankText("The user's reasons", LIMITS.council.remarkBytes)),
    dissent: phrase(
      "Who was against it, and why: the recorded disagreements unless given",
      LIMITS.council.remarkBytes,
    ),
    userChose: flag("For an agent: the user has made this choice, and you only record it"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  async run(context, input): Promise<WorkOutcome & Warned & { decision: string }> {
    const { principal, now } = context;
    const decided = await context.write(async (writer) => {
      const council = await findOfType(context, writer.transaction, "council", input.id);
      requireOpen(council, principal, "decided again");
      if (principal.actor.kind !== "human" && !input.userChose)
        throw new RookeryError(
          "forbidden",
          "The user decides, not the council.",
          'Put the options to them, then record their answer with "userChose" set.',
        );
      const disagreements = council.remarks
        ?.filter(({ kind }) => kind === "disagreement")
        .map(({ persona, text }) => (persona ? `${persona}: ${text}` : text));
      const dissent = input.dissent ?? (disagreements?.join(" ") || "none recorded.");
      const said = {
        kind: "decision" as const,
        title: council.title,
        text: choiceOf(council, input.choice.trim()),
        rationale: `${input.reason.trim()}\nDissent: ${clip(dissent, LIMITS.detailBytes / 4)}`,
        source: `The user's choice after a council of ${council.members?.join(", ")} (${shortId(council.id)})`,
      };
      const { id: decision } = await writer.commit(
        memoryType,
        writer.newId(),
        decideCreate(said, council.placement, principal, now),
      );
      const closed = await writer.commit(councilType, council, [
        { type: "council.decided", payload: { decision } },
      ]);
      return { ...outcomeOfWork(closed, now), decision };
    });
    return { ...decided, ...warned(await followDecisions(context, [decided.decision])) };
  },
});

function chosen(catalog: Catalog, names: readonly string[]): CatalogEntry[] {
  const personas = [...new Set(names.map((name) => findPersona(catalog, name)))];
  if (personas.length >= fewest && personas.length <= most) return personas;
  throw invalidField("personas", `must name from ${fewest} to ${most} personas`, "For one alone, summon it.");
}

/** A lone expert gets the researcher beside it, to speak for what is not known. */
function picked(catalog: Catalog, question: string): CatalogEntry[] {
  const experts = catalog.personas.filter(({ id }) => ![CONDUCTOR, RESEARCHER, KEEPER].includes(id));
  const fits = fitsFor(question, experts).filter(({ strong }, index) => strong || index < fewest);
  const seated = fits.slice(0, most).map(({ persona }) => persona);
  if (seated.length === 1) seated.push(...catalog.personas.filter(({ id }) => id === RESEARCHER));
  if (seated.length >= fewest) return seated;
  const fields = missingFrom([], question);
  const calls = fields.length > 0 ? ` It calls for: ${fields.join("; ")}.` : "";
  throw nobodyFor(question, catalog, `${calls} Name the personas, or make them.`);
}

function missingFrom(seated: readonly CatalogEntry[], question: string): string[] {
  const wanted = fitsFor(
    question,
    DOMAINS.map((domain) => ({ ...domain, name: "", description: "", field: domain.name })),
  )
    .map(({ persona }) => persona)
    .filter(({ field, title }) => !fitsFor(`${field} ${title}`, seated).some(({ strong }) => strong))
    .filter(
      ({ triggers }) =>
        !fitsFor(question, seated).some(({ persona }) =>
          persona.triggers.some((one) => triggers.includes(one.toLowerCase())),
        ),
    );
  return wanted.slice(0, 3).map(({ field, title }) => `${field} (${title})`);
}
