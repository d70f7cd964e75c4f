import type { Git } from "./git.js";
import { EVENTS_FOLDER } from "./layout.js";

// Copies of commits that differ only in their segments. A copy depends on nothing but the commit, so machines that
// make them apart get the same ones, and their histories still meet where they did.

export const SCRATCH_REF = "refs/rookery/copy";

/**
 * Gives the copy of `head`. Each commit that has segments gets the tree `events` in their place, or none. Commits
 * that `except` has, and those from before the first segment, stay as they are.
 */
export async function withEvents(git: Git, head: string, events?: string, except?: string): Promise<string> {
  const ids = await commitsOf(git, head, except);
  const trees = await objectsAt(git, ids, EVENTS_FOLDER);

  const marks = new Map<string, string>();
  const script: string[] = [];
  for (const [index, { headers, message }] of (await readCommits(git, ids)).entries()) {
    const differs = trees[index] !== undefined && trees[index] !== events;
    const values = (name: string): string[] =>
      headers.flatMap((line) => (line.startsWith(`${name} `) ? line.slice(name.length + 1) : []));
    if (!differs && !values("parent").some((id) => marks.has(id))) continue;
    marks.set(ids[index]!, `:${marks.size + 1}`);
    const change = events === undefined ? `D ${EVENTS_FOLDER}` : `M 040000 ${events} ${EVENTS_FOLDER}`;
    script.push(
      `reset ${SCRATCH_REF}`,
      `commit ${SCRATCH_REF}`,
      `mark :${marks.size}`,
      ...headers.filter((line) => /^(?:author|committer|encoding) /.test(line)),
      `data ${message.length}`,
      message,
      ...values("parent").map((id, at) => `${at === 0 ? "from" : "merge"} ${marks.get(id) ?? id}`),
      `M 040000 ${values("tree")[0]} ""`,
      ...(differs ? [change] : []),
      "",
    );
  }
  if (!marks.has(head)) return head;
  script.push(`get-mark ${marks.get(head)}`, "");
  const copy = await git.run(["fast-import", "--quiet", "--force"], {
    input: Buffer.from(script.join("\n"), "latin1"),
  });
  await git.run(["update-ref", "-d", SCRATCH_REF]);
  return copy;
}

/** In Latin-1, which keeps every byte as it is. */
async function readCommits(
  git: Git,
  ids: readonly string[],
): Promise<{ headers: string[]; message: string }[]> {
  const input = ids.map((id) => `${id}\n`).join("");
  const all = (await git.bytes(["cat-file", "--batch=%(objectsize)"], { input })).toString("latin1");
  let at = 0;
  return ids.map(() => {
    const start = all.indexOf("\n", at) + 1;
    const text = all.slice(start, start + Number(all.slice(at, start)));
    at = start + text.length + 1;
    const [head = ""] = text.split("\n\n", 1);
    return { headers: head.split("\n"), message: text.slice(head.length + 2) };
  });
}

/** Parents first. */
export async function commitsOf(git: Git, head: string, except?: string): Promise<string[]> {
  const range = except === undefined ? [head] : [head, "--not", except];
  return (await git.run(["rev-list", "--topo-order", "--reverse", ...range, "--"]))
    .split("\n")
    .filter(Boolean);
}

/** For each commit, the id of a file or folder, if it has that. */
export async function objectsAt(
  git: Git,
  commits: readonly string[],
  path: string,
): Promise<(string | undefined)[]> {
  if (commits.length === 0) return [];
  const input = commits.map((id) => `${id}:${path}\n`).join("");
  const lines = (await git.run(["cat-file", "--batch-check=%(objectname)"], { input })).split("\n");
  return lines.map((line) => (line.endsWith(" missing") ? undefined : line));
}
