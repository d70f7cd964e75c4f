/** How to stress parts of a text. A terminal uses colour; everything else uses `PLAIN`. */
export type Paint = (style: "id" | "dim" | "warn" | "good" | "bad" | "bold", text: string) => string;

export const PLAIN: Paint = (_style, text) => text;
