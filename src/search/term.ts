/** A unit of search. */
export interface Term {
  /** What the index holds. */
  readonly text: string;
  /** How it was written, folded. */
  readonly word: string;
  /**
   * `word`: a word, a part of an identifier, or two neighbouring characters of an unspaced script.
   * `whole`: an identifier in one piece.
   * `fragment`: one Han character, a pair that probably spans two words, or a tiny part of an identifier.
   * `minor`: a stop word or a punctuation mark, searched only when a query has nothing else.
   */
  readonly role: "word" | "whole" | "fragment" | "minor";
}
