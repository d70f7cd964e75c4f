import { invalidField } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { idempotencyKey, list, nonBlankText, required } from "../../engine/fields.js";
import { readableRecord } from "../../engine/find.js";
import { operation } from "../../engine/operation.js";
import {
  COUNCIL_STEPS,
  type Council,
  councilType,
  outcomeOfWork,
  WHERE_FIELDS,
  type WorkOutcome,
  writeNew,
} from "../work/index.js";
import { type BootPackage, bootPackage, nobodyFor, type Portions } from "./boot-package.js";
import { type Catalog, type CatalogEntry, findPersona, openCatalog } from "./catalog.js";
import { CONDUCTOR, KEEPER, RESEARCHER } from "./rules/built-in.js";
import { DOMAINS } from "./rules/domains.js";
import { fitsFor } from "./rules/match.js";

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
  served: true,
  remote: { needs: ["personas"] },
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
  // A council speaks for everyone.
  personaAfter: () => undefined,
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
