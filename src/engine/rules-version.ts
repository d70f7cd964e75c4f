/**
 * Raise this with any change to what the indexes hold: a record's state, its listing, or the analysis
 * of its words. A home with older indexes then rebuilds them, and an older release refuses newer ones.
 * The older indexes are read until then, so a change that they could not be read after needs a migration
 * that drops them.
 */
export const RULES_VERSION = 11;
