import type { Term } from "./term.js";

/** Chinese particles, pronouns, question words and the like: the stop words of that language. */
const FUNCTION_CHARACTERS = new Set(
  "的了着是在有和与及或也都就还又很不没这那哪什么怎啥谁几个些我你他她它们其吗呢吧啊呀嘛把被這麼誰幾個們嗎還沒與著",
);

function isHan(character: string): boolean {
  return character >= "\u3400" && (character < "\uac00" || character.length > 1);
}

/** Japanese writes its endings and particles in hiragana. */
function isGrammar(character: string): boolean {
  return FUNCTION_CHARACTERS.has(character) || (character >= "\u3041" && character <= "\u309f");
}

/** Without a dictionary, overlapping pairs stand in for words. A Han character is often a word alone. */
export function unspacedTerms(run: string): Term[] {
  const characters = Array.from(run);
  if (characters.length === 1) return [{ text: run, word: run, role: isGrammar(run) ? "minor" : "word" }];
  const terms: Term[] = [];
  for (const [index, character] of characters.entries()) {
    const next = characters[index + 1];
    if (next !== undefined) {
      const pair = character + next;
      const empty = FUNCTION_CHARACTERS.has(character) && FUNCTION_CHARACTERS.has(next);
      const role = empty ? "minor" : isGrammar(character) || isGrammar(next) ? "fragment" : "word";
      terms.push({ text: pair, word: pair, role });
    }
    if (isHan(character))
      terms.push({ text: character, word: character, role: isGrammar(character) ? "minor" : "fragment" });
  }
  return terms;
}
