export const INDEX_FILE = "INDEX.md";

/** Where each built-in file lies as it was installed, to tell an edit or a removal from a new release. */
export const INSTALLED = ".built-in/";

/** Marks a folder that the home's keep has seen. From any other, a file is not missing but lost. */
export const SYNCED = ".synced";

/** A persona's file is never deleted or overwritten, only moved here. */
export const REMOVED = ".removed/";
