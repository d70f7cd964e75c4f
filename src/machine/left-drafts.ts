import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/**
 * For a purge: what a killed write may have left beside a page. Such a draft cannot be told from a copy that
 * the user has numbered, so it is named and not removed.
 */
export function draftsBeside(page: string): string[] {
  const [folder, start] = [dirname(page), `${basename(page)}.`];
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(start) && /^\d+$/.test(name.slice(start.length)))
    .map((name) => `${join(folder, name)}, which may be a copy of the page`);
}
