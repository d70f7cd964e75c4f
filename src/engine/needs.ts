/** The parts of a place that are sent only when the server asks for them, with the error `incomplete`. */
export const NEEDS = ["pages", "git", "survey", "personas", "anchors"] as const;
export type Need = (typeof NEEDS)[number];
