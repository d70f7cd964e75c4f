import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { quote } from "../../core/text.js";
import { flag, idempotencyKey, list, nonBlankText, phrase, required } from "../../engine/fields.js";
import { operation } from "../../engine/operation.js";
import { type Warned, warned } from "../../engine/warnings.js";
import { speaker } from "../agents/index.js";
import { EVERY_PERSONA, type Remembered, remember } from "../memory/index.js";
import { type BootPackage, bootPackage, listOf, nobodyFor, type Portions } from "./boot-package.js";
import { findPersona, openCatalog } from "./catalog.js";
import { CONDUCTOR } from "./rules/built-in.js";
import { matchPersona } from "./rules/match.js";
import { patternContent } from "./rules/patterns.js";

const ALONE: Portions = { own: 8, global: 5, memory: 8 };
export const summon = operation({
  summary: "Become the persona that a name or a need calls for, with what it has learned",
  fields: {
    phrase: required(nonBlankText("A persona's name, or what is needed", LIMITS.detailBytes)),
    query: phrase("The task, to recall for: the persona's triggers unless given", LIMITS.detailBytes),
  },
  readOnly: true,
  served: true,
  remote: { needs: ["personas"] },
  async run(context, input): Promise<BootPackage & Warned> {
    const catalog = await openCatalog(context);
    const [persona, ...conflicting] = matchPersona(input.phrase, catalog.personas);
    if (!persona) throw nobodyFor(input.phrase, catalog);
    if (conflicting.length > 0) {
      const candidates = [persona, ...conflicting];
      throw new RookeryError(
        "ambiguous",
        `${quote(input.phrase)} fits several personas:\n${listOf(candidates)}`,
        "\nSummon one by its name.",
        {
          details: { candidates: candidates.map(({ id }) => id) },
        },
      );
    }
    return {
      ...(await bootPackage(context, catalog, persona, input.query, ALONE)),
      ...warned(catalog.problems.slice(0, 3)),
    };
  },
  // The conductor speaks for everyone.
  personaAfter: ({ persona }) => (persona.id === CONDUCTOR ? undefined : persona.id),
});

export const learn = operation({
  summary: "Save what worked as a pattern, or what went wrong as an anti-pattern. Summons then bring it",
  fields: {
    title: required(nonBlankText("Its name, in a few words", LIMITS.labelBytes)),
    triggers: list("The situations in which it applies", "commas"),
    worked: phrase("For a pattern: what worked", LIMITS.detailBytes),
    mistake: phrase("For an anti-pattern: what was done", LIMITS.detailBytes),
    why: phrase("Why that failed", LIMITS.detailBytes),
    instead: phrase("What to do instead", LIMITS.detailBytes),
    persona: phrase("Whose it is: the acting or summoned persona's, or else everyone's, unless given"),
    everyone: flag("For every persona"),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  served: true,
  remote: { needs: ["personas"] },
  async run(context, { persona: name, everyone, ...learned }): Promise<Remembered> {
    if (everyone && name !== undefined)
      throw invalidField("everyone", 'contradicts "persona"', "Give only one of them.");
    const catalog = await openCatalog(context);
    // Settled now, so that it does not become everyone's where its persona is gone or unknown.
    const named =
      name === undefined
        ? everyone
          ? undefined
          : speaker(context, catalog.personas)
        : findPersona(catalog, name);
    const persona = named?.id ?? EVERY_PERSONA;
    const { tags, ...content } = patternContent(learned);
    return remember.run(
      context,
      defined({ ...content, tags: tags && [...tags], persona, global: named?.scope !== "project" }),
    );
  },
});
