export const ULID = /^[0-9A-Z]{26}$/;

export const SHORT_ID_LENGTH = 10;

/** Fewer characters than this would too easily name the wrong record. */
export const SHORTEST_ID_PREFIX = 6;

/** The end of a ULID. Its start is a time, which records made together share. */
export function shortId(id: string): string {
  return id.slice(-SHORT_ID_LENGTH);
}
