/** The key of the memory at one spot in a note. `spot` is a digest. */
export function spotKey(spot: string): string {
  return `note-${spot.slice(0, 14)}`;
}

export function isSpotKey(key: string | undefined): boolean {
  return /^note-[\da-f]{14}$/.test(key ?? "");
}
