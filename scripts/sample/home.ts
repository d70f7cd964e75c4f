// A made-up home with something of everything in it, for the viewer's screenshot and its tests.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { open, type Rookery } from "../../src/index.js";
import { addMemories } from "./memories.js";
import { addExperts, addWork } from "./work.js";

const STATE = `# State

Prices are moving to whole cents. See [what is next](NEXT.md).

## Works

- Checkout and refunds, behind the flag \`cents\`
- The nightly export

## In progress

| Part | Who | Since |
| --- | --- | --- |
| The prices table | codex | Monday |
| The cart | anyone | when the table is done |
`;

/** Makes the repository `shop` in `folder`. Gives its path, and the ids of records that are worth a look. */
export async function fillSampleHome(home: string, folder: string) {
  const cwd = join(folder, "shop");
  mkdirSync(cwd);
  execFileSync("git", ["init", "--quiet"], { cwd, env: { PATH: process.env.PATH, HOME: folder } });
  writeFileSync(join(cwd, "tax.ts"), "export const RATE = 19;\n");
  let back = 100 * 24;
  const clock = (): Date => new Date(Date.now() - back * 3_600_000);
  const as = (id?: string): Promise<Rookery> =>
    open({ home, cwd, clock, actor: id ? { kind: "agent", id } : undefined });
  const actors = {
    you: await as(),
    claude: await as("claude"),
    codex: await as("codex"),
    gemini: await as("gemini"),
  };
  const cast = { ...actors, hoursAgo: (hours: number) => void (back = hours) };
  try {
    const memories = await addMemories(cast);
    writeFileSync(join(cwd, "tax.ts"), "export const RATE = 20;\n");
    await cast.you.project.on();
    await cast.claude.pages.write("STATE", STATE, { expectVersion: 1 });
    return { cwd, ...memories, ...(await addExperts(cast)), ...(await addWork(cast, memories.cents)) };
  } finally {
    for (const actor of Object.values(actors)) await actor.close();
  }
}
