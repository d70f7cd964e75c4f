import { cell } from "./cell.js";

export type Params = Readonly<Record<string, string | undefined>>;

/** `#/SCREEN/PART?PARAMS`. On any screen, `project` is the scope and `open` the record beside it. */
export interface Route {
  readonly screen: string;
  readonly part?: string;
  readonly params: Params;
}

export const route = cell(read());

/**
 * Once the session has started, since signing in may change the address.
 * An address with no project gets `project`, so that a bookmark means the same wherever the viewer starts next.
 */
export function followAddress(project: string | undefined): void {
  const follow = (): void => {
    route.set(read());
    if (project && !route.get().params.project) setParams({ project });
  };
  follow();
  addEventListener("hashchange", follow);
}

function read(hash = location.hash): Route {
  const [, screen = "search", part, query] = /^#\/([a-z]+)(?:\/([^?]+))?\/?(?:\?(.*))?$/.exec(hash) ?? [];
  return { screen, part, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** The address of a screen, in the same project. */
export function hrefTo(path: string, params: Params = {}): string {
  const given = Object.entries({ project: route.get().params.project, ...params });
  const query = new URLSearchParams(given.filter((entry): entry is [string, string] => Boolean(entry[1])));
  return `#/${path}${query.size > 0 ? `?${query.toString()}` : ""}`;
}

/** This address with some parameters changed. */
export function hrefWith(changes: Params): string {
  const { screen, part, params } = route.get();
  return hrefTo(part ? `${screen}/${part}` : screen, { ...params, ...changes });
}

export function go(href: string): void {
  history.pushState(null, "", href);
  route.set(read(href));
}

/** For filters and typing, which should not fill the browser's history. */
export function setParams(changes: Params): void {
  const href = hrefWith(changes);
  // The page comes first: Safari refuses to change the address more than ten times a second for long.
  route.set(read(href));
  history.replaceState(null, "", href);
}

export function useParams(): Params {
  return route.use().params;
}
