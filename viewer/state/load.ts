import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { InputOf, OperationName, ResultOf } from "../../src/app.js";
import { type CallOptions, call, useScope } from "./api.js";
import { cell } from "./cell.js";

/** They rise when this page has written, and when anyone has. */
export const ownWrites = cell(0);
export const anyWrites = cell(0);

export interface Loaded<Data> {
  /** While the next is loading, the one before. Never that of another key once a load has failed. */
  readonly data?: Data;
  readonly error?: unknown;
  /** The data is not yet that of the key. */
  readonly busy: boolean;
  readonly reload: () => void;
}

/** After whose writes it loads again. */
export type Refresh = "live" | "own" | "never";

export function useLoad<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  parts: readonly unknown[],
  refresh: Refresh = "live",
): Loaded<Data> {
  const key = JSON.stringify(parts);
  const [state, setState] = useState<{ key?: string; data?: Data; error?: unknown }>({});
  const [tries, setTries] = useState(0);
  const [own, any] = [ownWrites.use(), anyWrites.use()];
  const again = useRef<() => void>(undefined);

  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    // Others' writes wait for the load under way. If they cut it short, a busy home would never show.
    let queue = Promise.resolve();
    let waiting = false;
    const run = async (): Promise<void> => {
      waiting = false;
      try {
        const data = await load(signal);
        if (!signal.aborted) setState({ key, data });
      } catch (error) {
        if (!signal.aborted)
          setState((last) => ({ key, error, data: last.key === key ? last.data : undefined }));
      }
    };
    again.current = () => {
      if (!waiting) queue = queue.then(run);
      waiting = true;
    };
    again.current();
    return () => controller.abort();
  }, [key, tries, refresh === "never" ? 0 : own]);

  useLayoutEffect(() => {
    if (refresh === "live") again.current?.();
  }, [any]);

  const busy = state.key !== key;
  const reload = (): void => {
    setState({ data: state.data });
    setTries(tries + 1);
  };
  return { data: state.data, error: busy ? undefined : state.error, busy, reload };
}

interface Options extends Omit<CallOptions, "signal"> {
  readonly refresh?: Refresh;
}

export function useCall<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { refresh, ...options }: Options = {},
): Loaded<ResultOf<Name>> {
  const { project } = useScope();
  return useLoad(
    (signal) => call(name, input, { ...options, signal }),
    [name, input, options, project],
    refresh,
  );
}

interface Page<Item> {
  readonly items: readonly Item[];
  readonly cursor?: string;
}

type Paged = { [Name in OperationName]: ResultOf<Name> extends Page<unknown> ? Name : never }[OperationName];
type ItemOf<Name extends Paged> = ResultOf<Name> extends Page<infer Item> ? Item : never;

export interface LoadedPages<Item, First = unknown> extends Loaded<readonly Item[]> {
  readonly first?: First;
  /** Absent on the last page. */
  readonly more?: () => void;
}

/** Past this many pages someone is reading, and each refresh would cost a request for each page. */
const MOST_LIVE_PAGES = 3;

/** The pages of a list, as many as were asked for. */
export function usePages<Name extends Paged>(
  name: Name,
  input: InputOf<Name>,
  { refresh = "live", ...options }: Options = {},
): LoadedPages<ItemOf<Name>, ResultOf<Name>> {
  const list = JSON.stringify([name, input, options, useScope().project]);
  const [asked, setAsked] = useState({ list, count: 1 });
  const count = asked.list === list ? asked.count : 1;
  const kept = useRef<Page<ItemOf<Name>>[]>([]);
  const loaded = useLoad(
    async (signal) => {
      const pages = kept.current.splice(0);
      do {
        const page = await call(name, { ...input, cursor: pages.at(-1)?.cursor }, { ...options, signal });
        pages.push(page as Page<unknown> as Page<ItemOf<Name>>);
      } while (pages.length < count && pages.at(-1)?.cursor !== undefined);
      return pages;
    },
    [list, count],
    refresh === "live" && count > MOST_LIVE_PAGES ? "own" : refresh,
  );
  const pages = loaded.data ?? [];
  const more = (): void => {
    if (loaded.busy) return;
    kept.current = [...pages];
    setAsked({ list, count: pages.length + 1 });
  };
  return {
    ...loaded,
    data: loaded.data?.flatMap(({ items }) => items),
    first: pages[0] as ResultOf<Name> | undefined,
    more: pages.at(-1)?.cursor === undefined ? undefined : more,
  };
}

/** Every page of a list that is never long, such as the agents. */
export function useWhole<Name extends Paged>(
  name: Name,
  input: InputOf<Name>,
  options?: Options,
): LoadedPages<ItemOf<Name>, ResultOf<Name>> {
  const pages = usePages(name, input, options);
  useLayoutEffect(() => pages.more?.(), [pages.data?.length]);
  return pages;
}
