import { join } from "node:path";
import type { Rookery } from "../src/index.js";
import { inScratch, open, printTable } from "./scratch.js";
import { ms, percentile, timeInTurn } from "./timing.js";

// Whether a write, with the views that it touches, costs more when an agent already holds much.

const [FEW, MANY] = [10, 10_000];
/** Each round's small home is new, so that it stays small. */
const ROUNDS = 12;
const WRITES_PER_ROUND = 3;

interface Pair {
  readonly sender: Rookery;
  readonly holder: Rookery;
}

const WRITES: Readonly<Record<string, (pair: Pair, n: number) => Promise<unknown>>> = {
  "memo send": ({ sender }, n) =>
    sender.memos.send({ to: "holder", subject: `Build ${n}`, body: `Build ${n} is green.` }),
  "kudos give": ({ sender }, n) =>
    sender.kudos.give({ to: "holder", title: `Fix ${n}`, reason: "It was quick" }),
  "todo add --to": ({ sender }, n) => sender.todos.add({ to: "holder", title: `Review ${n}` }),
  "todo add": ({ holder }, n) => holder.todos.add({ title: `Write part ${n}` }),
  "note create": ({ holder }, n) => holder.notes.create({ title: `Note ${n}`, body: `Shard ${n} is slow.` }),
};

export async function benchWrites(): Promise<void> {
  const names = Object.keys(WRITES);
  const times = names.map((): number[][] => [[], []]);
  await inScratch(async (folder) => {
    const large = await filled(join(folder, "large"), MANY);
    for (let round = 0; round < ROUNDS; round += 1) {
      const small = await filled(join(folder, `small-${round}`), FEW);
      const numbers = Array.from({ length: WRITES_PER_ROUND }, (_, n) => MANY + round * WRITES_PER_ROUND + n);
      for (const [index, write] of Object.values(WRITES).entries()) {
        const taken = await timeInTurn(numbers, [(n) => write(small, n), (n) => write(large, n)]);
        for (const [size, some] of taken.entries()) times[index]![size]!.push(...some);
      }
      await close(small);
    }
    await close(large);
  });
  const rows = times.map(([few = [], many = []], index) => [
    names[index]!,
    ms(few, 50),
    ms(many, 50),
    (percentile(many, 50) / percentile(few, 50)).toFixed(2),
  ]);
  printTable([["Write, p50", "10 records", "10,000 records", "Ratio (target: 2)"], ...rows]);
}

/** Every record is one agent's, in equal shares of each sort, and none has been answered. */
async function filled(home: string, count: number): Promise<Pair> {
  const as = (id: string): Promise<Rookery> => open({ home, actor: { kind: "agent", id } });
  const pair = { sender: await as("sender"), holder: await as("holder") };
  const writes = Object.values(WRITES);
  // Many at once, which then share their refresh of the views.
  for (let start = 0; start < count; start += 200) {
    const numbers = Array.from({ length: Math.min(200, count - start) }, (_, n) => start + n);
    for (const [index, write] of writes.entries())
      await Promise.all(numbers.filter((n) => n % writes.length === index).map((n) => write(pair, n)));
  }
  return pair;
}

async function close({ sender, holder }: Pair): Promise<void> {
  await sender.close();
  await holder.close();
}
