import { isMisspelling } from "../../../core/suggest.js";
import { analyze } from "../../../search/analyze.js";
import { personaId } from "../../memory/index.js";
import type { Persona } from "./persona.js";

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
  const best = fits.filter(({ score }) => score >= fits[0]!.score * CLOSE_TIE).map(({ persona }) => persona);
  const misspelt = (best.length > 0 ? best : personas).filter((persona) => isMisspelling(id, persona.id));
  return misspelt.length > 0 ? misspelt : best;
}

/** Those that have anything to do with the phrase, the best first. Each of its words counts once. */
export function fitsFor<Of extends Described>(phrase: string, personas: readonly Of[]): Fit<Of>[] {
  const [said, asked] = [new Set(analyze(phrase).map(({ text }) => text)), [...wordsOf(phrase)]];
  return personas
    .map((persona) => {
      const [name, about] = [[...wordsOf(persona.name)], wordsOf(persona.description)];
      const called = persona.triggers.flatMap((trigger) => wordsCalling(trigger, said));
      const weak = new Set([...about, ...persona.triggers.flatMap((trigger) => [...wordsOf(trigger)])]);
      const named = name.filter((word) => asked.includes(word));
      const strong = new Set([...named, ...called]);
      const weakWords = asked.filter((word) => weak.has(word) && !strong.has(word)).length;
      // A name ends in a role. Its other words may have other senses: a memory leak is not for the memory keeper.
      const isNamed = named.some(
        (word) =>
          word === name.at(-1) || about.has(word) || named.length + weakWords >= Math.min(2, asked.length),
      );
      return {
        persona,
        score: strong.size * WEIGHT.strong + weakWords * WEIGHT.weak,
        strong: isNamed || called.length > 0 || weakWords >= WEAK_WORDS_NEEDED,
      };
    })
    .filter(({ score }) => score > 0)
    .toSorted((a, b) => b.score - a.score);
}

/** The words of a trigger that was said whole. "On call" needs its small word, or any call would do. */
function wordsCalling(trigger: string, said: ReadonlySet<string>): string[] {
  const words = [...wordsOf(trigger, true)];
  const small = analyze(trigger).filter(({ role, text }) => role === "minor" && /^[a-z]+$/.test(text));
  const needed = words.length > 1 ? words : [...words, ...small.map(({ text }) => text)];
  if (!needed.every((word) => said.has(word))) return [];
  return needed.length > 1 ? words : [...wordsOf(trigger)];
}

function wordsOf(text: string, asking = false): Set<string> {
  const terms = analyze(text).filter(({ role }) => role === "word");
  const words = new Set(terms.map((term) => term.text));
  for (const term of asking ? [] : analyze(ASKING)) words.delete(term.text);
  return words;
}
