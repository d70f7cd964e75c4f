// How a text stays text in a spreadsheet: behind an apostrophe, which `import` takes off again.

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
const CONSTANT = /^\s*(?:true|false|#[a-z/0]+[!?]?)\s*$/i;
/** The only letters in what a spreadsheet takes for a number, a date or a time. */
const DATE_WORDS =
  /(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}|(?<=\d ?)(?:[ap]m?|e|t)(?![a-z])/gi;

export function guardCell(text: string): string {
  return needsGuard(text) ? `'${text}` : text;
}

export function unguardCell(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell;
}

/** Apostrophes at the start do not count, so a text that looks guarded is guarded too, and comes back whole. */
function needsGuard(text: string): boolean {
  const bare = text.replace(/^'+/, "");
  return (
    FORMULA.test(bare) ||
    CONSTANT.test(bare) ||
    (/\d/.test(bare) && !/\p{L}/u.test(bare.replace(DATE_WORDS, "")))
  );
}
