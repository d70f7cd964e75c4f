/** Milliseconds for each contender. They take turns, so a busy moment on the machine hits all alike. */
export async function timeInTurn<Input>(
  inputs: readonly Input[],
  contenders: readonly ((input: Input) => unknown)[],
): Promise<number[][]> {
  const times = contenders.map((): number[] => []);
  for (const input of inputs) {
    for (const [index, contender] of contenders.entries()) {
      const started = performance.now();
      await contender(input);
      times[index]!.push(performance.now() - started);
    }
  }
  return times;
}

export function percentile(times: readonly number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.floor((times.length * share) / 100)]!;
}

export function ms(times: readonly number[], share: number): string {
  return `${percentile(times, share).toFixed(1)} ms`;
}
