import { nearNames } from "../core/suggest.js";
import { analyze } from "../recall/analyze.js";
import { type Persona, personaId } from "./persona.js";

export interface Fit<Of> {
  readonly persona: Of;
  readonly score: number;
  /** It is enough to summon on, and not only to seat at a council. */
  readonly strong: boolean;
}

type Described = Pick<Persona, "name" | "description" | "triggers">;

const WEIGHT = { strong: 3, weak: 1 };
/** Words of a description, or of part of a trigger, that together are as good as a trigger. */
const WEAK_WORDS_NEEDED = 3;
const CLOSE_TIE = 0.75;
/** Any request may have these, so they say nothing of whom it is for. */
const ASKING = "help fix need want get make use please someone somebody expert specialist summon";

/** One persona, several that fit about equally, or none. */
export function matchPersona<Of extends Persona>(phrase: string, personas: readonly Of[]): Of[] {
  const id = personaId(phrase);
  const exact = personas.filter((persona) => persona.id === id);
  if (exact.length > 0) return exact;
  const fits = fitsFor(phrase, personas).filter(({ strong }) => strong);
  if (fits.length > 0)
    return fits.filter(({ score }) => score >= fits[0]!.score * CLOSE_TIE).map(({ persona }) => persona);
  const near =
    wordsOf(phrase).size === 0
      ? []
      : nearNames(
          id,
          personas.map((persona) => persona.id),
        );
  return personas.filter((persona) => near.includes(persona.id));
}

/** Those that have anything to do with the phrase, the best first. Each of its words counts once. */
export function fitsFor<Of extends Described>(phrase: string, personas: readonly Of[]): Fit<Of>[] {
  const [all, asked] = [wordsOf(phrase, true), [...wordsOf(phrase)]];
  return personas
    .map((persona) => {
      const triggers = persona.triggers.map((trigger) => [...wordsOf(trigger, true)]);
      const whole = triggers.filter((words) => words.every((word) => all.has(word))).flat();
      const strong = new Set([...wordsOf(persona.name), ...whole]);
      const weak = new Set([...wordsOf(persona.description), ...triggers.flat()]);
      const strongWords = asked.filter((word) => strong.has(word)).length;
      const weakWords = asked.filter((word) => weak.has(word) && !strong.has(word)).length;
      const score = strongWords * WEIGHT.strong + weakWords * WEIGHT.weak;
      return { persona, score, strong: strongWords > 0 || weakWords >= WEAK_WORDS_NEEDED };
    })
    .filter(({ score }) => score > 0)
    .toSorted((a, b) => b.score - a.score);
}

function wordsOf(text: string, asking = false): Set<string> {
  const terms = analyze(text).filter(({ role }) => role === "word");
  const words = new Set(terms.map((term) => term.text));
  for (const term of asking ? [] : analyze(ASKING)) words.delete(term.text);
  return words;
}
