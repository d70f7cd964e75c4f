/** Turns the calls of one tick into one call of `load`, which gives its results in the order of the keys. */
export function batched<Key, Result>(
  load: (keys: Key[]) => Promise<Result[]>,
): (key: Key) => Promise<Result> {
  let open: { keys: Key[]; results: Promise<Result[]> } | undefined;
  return async (key) => {
    if (!open) {
      const keys: Key[] = [];
      const results = Promise.resolve().then(() => {
        open = undefined;
        return load(keys);
      });
      open = { keys, results };
    }
    const place = open.keys.push(key) - 1;
    return (await open.results)[place]!;
  };
}
