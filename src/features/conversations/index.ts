// What other features may import.

export { listener, type Message, textsOf } from "./messages.js";
export { withoutOwnText } from "./own-text.js";
