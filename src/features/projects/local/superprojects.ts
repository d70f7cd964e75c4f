import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { findRepository, mainRoot, type Repository } from "../../../machine/repository.js";

/** The repositories that have this one as a submodule, the nearest first. A clone that merely lies in one has none. */
export function superprojectsOf(repository: Repository): Repository[] {
  const found: Repository[] = [];
  for (let outer = superprojectOf(repository); outer; outer = superprojectOf(outer)) {
    const { root } = outer;
    // Worktrees can lie in each other.
    if (root === repository.root || found.some((one) => one.root === root)) break;
    found.push(outer);
  }
  return found;
}

function superprojectOf(repository: Repository): Repository | undefined {
  // A submodule's worktree may lie anywhere.
  for (const root of new Set([repository.root, mainRoot(repository)])) {
    const outer = root === dirname(root) ? undefined : findRepository(dirname(root));
    if (outer && submodulesOf(outer).includes(relative(outer.root, root).replaceAll(sep, "/"))) return outer;
  }
  return undefined;
}

function submodulesOf({ root }: Repository): string[] {
  const file = join(root, ".gitmodules");
  if (!existsSync(file) || !statSync(file).isFile()) return [];
  return readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line) => /^path\s*=(.*)$/i.exec(line.trim())?.[1] ?? [])
    .map((path) => path.trim().replace(/^"(.*)"$/, "$1"));
}
